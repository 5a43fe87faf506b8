about:
  summary: sin πx
kind: sine
tau0: 0.7
