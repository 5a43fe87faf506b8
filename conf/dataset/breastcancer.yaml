about:
  summary: Wisconsin breast cancer, original cytology scores
  credit: UCI Machine Learning Repository, Breast Cancer Wisconsin (Original)
  source: mafese 0.1.2
  remarks: The source arrives with its missing values already imputed. Its leading id column is left out.
shape: [699, 9]
classes: 2
checksum: "ebcdef57d4652136"
