about:
  summary: lung_cancer as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Lung Cancer
  source: lung_cancer
  remarks: The five missing values are 0.
  warning: >-
    Its target is the file's last column, and the true one is among the features.
    We infer that the CBDA paper used it so; use it for nothing else.
shape: [32, 56]
classes: 2
checksum: "13a0d48a7a97f7cd"
derived_from: lung_cancer
