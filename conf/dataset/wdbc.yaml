about:
  summary: Wisconsin breast cancer, diagnostic cell measurements
  credit: UCI Machine Learning Repository, Breast Cancer Wisconsin (Diagnostic)
  source: scikit-learn
  remarks: Papers call it BreastEW.
shape: [569, 30]
classes: 2
checksum: "98dc142aafbcda17"
