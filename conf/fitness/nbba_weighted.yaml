about:
  summary: 0.7·error + 0.3·|S|/d, as in the NBBA paper
error_weight: 0.7
