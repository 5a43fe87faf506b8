about:
  summary: The tent map with its peak at lam
kind: tent
tau0: 0.6
lam: 0.7
