about:
  summary: Linear discriminant analysis with shrinkage
estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
solver: lsqr
shrinkage: 0.05
