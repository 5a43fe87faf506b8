about:
  summary: cos(k·arccos x) at step k
kind: chebyshev
tau0: 0.7
