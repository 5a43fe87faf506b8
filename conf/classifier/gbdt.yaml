about:
  summary: Gradient-boosted trees, compiled
estimator: fsbench.GBDTClassifier
