about:
  summary: Gaussian naive Bayes
estimator: sklearn.naive_bayes.GaussianNB
