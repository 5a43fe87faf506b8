about:
  summary: Three synthetic waves with noise columns
  credit: UCI Machine Learning Repository, Waveform Database Generator (Version 2)
  source: mafese 0.1.2
shape: [5000, 40]
classes: 3
checksum: "66e21f594723b909"
