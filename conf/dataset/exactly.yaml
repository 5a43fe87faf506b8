about:
  summary: Synthetic binary concept with six relevant columns
  credit: Synthetic benchmark
  source: mafese 0.1.2
  remarks: Columns 0, 2, 4, 6, 8 and 10 determine the class.
shape: [1000, 13]
classes: 2
checksum: "b2df5aebcdb4b235"
