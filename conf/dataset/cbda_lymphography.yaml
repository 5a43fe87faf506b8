about:
  summary: lymphography as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Lymphography
  source: UCI's file
  remarks: The rows are in UCI's order.
  warning: >-
    Its target is the number of nodes, the file's last column, and the true one is among the features.
    We infer that the CBDA paper used it so; use it for nothing else.
shape: [148, 18]
classes: 8
checksum: "067195c0a8e4880a"
