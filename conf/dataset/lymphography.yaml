about:
  summary: Diagnosis from lymphography findings
  credit: UCI Machine Learning Repository, Lymphography
  source: mafese 0.1.2
  remarks: The smallest class has two rows.
shape: [148, 18]
classes: 4
checksum: "9e5c59049c31373d"
