about:
  summary: hepatitis as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Hepatitis
  source: hepatitis
  remarks: The 142 rows of a cleaned copy that circulates.
  warning: >-
    Its target is histology, the file's last column, and the true one is among the features.
    We infer that the CBDA paper used it so; use it for nothing else.
shape: [142, 19]
classes: 2
checksum: "c2355e7b58007563"
derived_from: hepatitis
