about:
  summary: Cardiac arrhythmia from ECG measurements
  credit: UCI Machine Learning Repository, Arrhythmia
  source: mafese 0.1.2
  remarks: The source arrives with its missing values already imputed. The smallest class has two rows.
shape: [452, 279]
classes: 13
checksum: "96d564b63a6e0a40"
