about:
  summary: 64% to train, 16% to validate and 20% to test, as the CBDA paper states
test_fraction: 0.2
validation: holdout
validation_fraction: 0.2
scale: false
fill: all
