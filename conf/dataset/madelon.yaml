about:
  summary: Synthetic clusters among mostly irrelevant columns
  credit: UCI Machine Learning Repository, Madelon
  source: mafese 0.1.2
shape: [2600, 500]
classes: 2
checksum: "04f2f21f04180467"
