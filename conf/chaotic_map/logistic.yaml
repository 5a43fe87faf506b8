about:
  summary: 4x(1 − x)
kind: logistic
tau0: 0.7
