about:
  summary: Kind of animal from its traits
  credit: UCI Machine Learning Repository, Zoo
  source: mafese 0.1.2
  remarks: The smallest class has four rows.
shape: [101, 16]
classes: 7
checksum: "ff5be1f9699583a9"
