about:
  summary: Ten fixed 10% hold-outs of all rows, our inference from the CBDA paper; no test rows
test_fraction: 0
validation: fixed_shuffles
folds: 10
validation_fraction: 0.1
scale: false
fill: all
