about:
  summary: Handwritten digits, 16 by 16 binary pixels
  credit: UCI Machine Learning Repository, Semeion Handwritten Digit
  source: OpenML 1501
shape: [1593, 256]
classes: 10
checksum: "bd453a066187d8b4"
openml: 1501
numbered_columns: [V, 1]
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
