about:
  summary: Mines or rocks from sonar returns
  credit: UCI Machine Learning Repository, Connectionist Bench (Sonar, Mines vs. Rocks)
  source: mafese 0.1.2
shape: [208, 60]
classes: 2
checksum: "c1f2809fa060ac4c"
