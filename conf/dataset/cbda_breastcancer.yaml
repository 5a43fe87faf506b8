about:
  summary: breastcancer as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Breast Cancer Wisconsin (Original)
  source: mafese 0.1.2
  remarks: The id column is kept as x0, rounded as in the source, and the 16 missing values are 0.
shape: [699, 10]
classes: 2
checksum: "765f51941492ce7d"
