about:
  summary: glass as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Glass Identification
  source: glass
  remarks: The rows are in UCI's order.
shape: [214, 9]
classes: 6
checksum: "b92ab58153a51c99"
derived_from: glass
