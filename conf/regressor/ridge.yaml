about:
  summary: Ridge regression
estimator: sklearn.linear_model.Ridge
