about:
  summary: k nearest neighbours, on the fast exact evaluator
k: 5
