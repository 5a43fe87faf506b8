about:
  summary: Radar returns from the ionosphere
  credit: UCI Machine Learning Repository, Ionosphere
  source: mafese 0.1.2
  remarks: Column 1 is constant.
shape: [351, 34]
classes: 2
checksum: "986c63622b026e90"
