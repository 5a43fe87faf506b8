about:
  summary: Four linear pieces
kind: piecewise
tau0: 0.7
