about:
  summary: spect as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, SPECT Heart
  source: UCI's file
  remarks: The training file and then the test file.
  warning: >-
    Its target is F22, the file's last column, and the true one is among the features.
    We infer that the CBDA paper used it so; use it for nothing else.
shape: [267, 22]
classes: 2
checksum: "f80dd5647b36424f"
