about:
  summary: 2.3x²·sin πx
kind: sinusoidal
tau0: 0.7
