about:
  summary: Support vector machine with an RBF kernel
estimator: sklearn.svm.SVC
