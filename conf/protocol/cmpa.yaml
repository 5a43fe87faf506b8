about:
  summary: Half of the rows held out, and one neighbour, as in the program that the CMPA paper cites; no test rows
test_fraction: 0
validation: holdout
validation_fraction: 0.5
scale: false
fill: all
k: 1  # The default of classifier.k under this protocol.
