about:
  summary: Heart disease, Statlog version
  credit: UCI Machine Learning Repository, Statlog (Heart)
  source: mafese 0.1.2
  remarks: The CBDA paper uses this name for heart_hungarian.
shape: [270, 13]
classes: 2
checksum: "f80e375e37508241"
