about:
  summary: One 70/30 hold-out per run; no test rows
test_fraction: 0
validation: holdout
validation_fraction: 0.3
scale: false
fill: all
