about:
  summary: Synthetic m-of-n concept with six relevant columns
  credit: Synthetic benchmark
  source: mafese 0.1.2
  remarks: Columns 0, 2, 4, 6, 8 and 10 determine the class.
shape: [1000, 13]
classes: 2
checksum: "df89f2b7fc7fcdf3"
