about:
  summary: The beta-function map
kind: beta
tau0: 0.7
nu: 8
mu: 3
a: -0.7
b: 1
peak: 0.9
