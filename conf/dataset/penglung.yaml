about:
  summary: Lung cancer types from discretised gene expression
  credit: Peng's discretised lung microarray set
  source: mafese 0.1.2
  remarks: The CBDA paper calls it lung.
shape: [73, 325]
classes: 7
checksum: "f2997cf4c30c896a"
