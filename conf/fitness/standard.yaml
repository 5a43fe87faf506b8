about:
  summary: 0.99·error + 0.01·|S|/d
error_weight: 0.99
