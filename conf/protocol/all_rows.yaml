about:
  summary: Search all rows by 5-fold cross-validation; nothing is held out
test_fraction: 0
validation: kfold
folds: 5
scale: true
fill: search
