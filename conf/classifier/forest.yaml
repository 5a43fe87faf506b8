about:
  summary: Random forest
estimator: sklearn.ensemble.RandomForestClassifier
