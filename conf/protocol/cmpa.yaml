about:
  summary: One 80/20 hold-out per run; no test rows
test_fraction: 0
validation: holdout
validation_fraction: 0.2
scale: false
fill: all
