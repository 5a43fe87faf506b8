about:
  summary: Heart diagnosis from SPECT images
  credit: UCI Machine Learning Repository, SPECT Heart
  source: mafese 0.1.2
shape: [267, 22]
classes: 2
checksum: "41e19f3731a6bf14"
