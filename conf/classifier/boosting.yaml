about:
  summary: Gradient-boosted trees, from LightGBM
estimator: lightgbm.LGBMClassifier
n_estimators: 100
learning_rate: 0.1
num_leaves: 8
min_child_samples: 10
n_jobs: 1
verbose: -1
