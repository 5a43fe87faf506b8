about:
  summary: semeion as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Semeion Handwritten Digit
  source: semeion
  remarks: The digit is ten flags, as in UCI's file.
  warning: >-
    Its target is the flag for 9, the file's last column, and the other nine flags are among the features.
    We infer that the CBDA paper used it so; use it for nothing else.
shape: [1593, 265]
classes: 2
checksum: "d3f4bdcc4ecaa8e0"
derived_from: semeion
