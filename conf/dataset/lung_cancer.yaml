about:
  summary: Three types of lung cancer
  credit: UCI Machine Learning Repository, Lung Cancer
  source: OpenML 163
  remarks: Has five missing values.
shape: [32, 56]
classes: 3
checksum: "d234a1b5286f91ce"
openml: 163
unnamed_label_at: 0
numbered_columns: [attribute, 2]
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2, 3]
