about:
  summary: Type of glass from its oxide content
  credit: UCI Machine Learning Repository, Glass Identification
  source: mafese 0.1.2
  remarks: The leading id column, which gives the class away, is left out.
shape: [214, 9]
classes: 6
checksum: "76f8bb63d16f246f"
