about:
  summary: Decision tree
estimator: sklearn.tree.DecisionTreeClassifier
