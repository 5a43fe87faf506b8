about:
  summary: Cox regression with a ridge penalty, for survival times
estimator: fsbench.CoxRegression
