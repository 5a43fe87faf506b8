about:
  summary: Logistic regression
estimator: sklearn.linear_model.LogisticRegression
max_iter: 1000
