about:
  summary: Random forest
estimator: sklearn.ensemble.RandomForestRegressor
