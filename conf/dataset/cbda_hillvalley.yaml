about:
  summary: hillvalley as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Hill-Valley
  source: UCI's file
  remarks: The testing file without noise.
shape: [606, 100]
classes: 2
checksum: "6f8405b41d4bc61c"
