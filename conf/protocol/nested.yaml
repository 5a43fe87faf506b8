about:
  summary: Hold out 20% of the rows; search the rest by 5-fold cross-validation
test_fraction: 0.2
validation: kfold
folds: 5
scale: true
fill: search
