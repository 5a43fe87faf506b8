about:
  summary: Hill or valley in a series of 100 points
  credit: UCI Machine Learning Repository, Hill-Valley
  source: mafese 0.1.2
  remarks: The first 606 of the source's 645 rows. That is the papers' size, but may not be their rows.
shape: [606, 100]
classes: 2
checksum: "a86a18700f1f4cd3"
