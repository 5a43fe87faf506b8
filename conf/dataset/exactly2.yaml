about:
  summary: Synthetic binary concept, harder than exactly
  credit: Synthetic benchmark
  source: mafese 0.1.2
shape: [1000, 13]
classes: 2
checksum: "48b40d91898206a7"
