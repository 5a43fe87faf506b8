about:
  summary: Cultivar of a wine from its chemistry
  credit: UCI Machine Learning Repository, Wine
  source: scikit-learn
shape: [178, 13]
classes: 3
checksum: "2c32102a2e4753ab"
