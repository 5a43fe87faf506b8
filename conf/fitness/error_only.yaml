about:
  summary: The error alone
error_weight: 1
