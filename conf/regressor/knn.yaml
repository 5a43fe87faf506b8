about:
  summary: The mean of the k nearest neighbours, on the fast exact evaluator
k: 5
