about:
  summary: Three equal parts, to train, to validate and to test
test_fraction: 0.3333333333333333
validation: holdout
validation_fraction: 0.5
refit: false
scale: false
fill: all
