about:
  summary: Two kinds of leukaemia from gene expression
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
shape: [72, 7129]
classes: 2
checksum: "59d8b264e2f3362c"
file: ALLAML.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2]
