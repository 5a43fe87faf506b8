about:
  summary: A new 80/20 hold-out at every evaluation; no test rows
test_fraction: 0
validation: fresh_holdout
validation_fraction: 0.2
scale: false
fill: all
