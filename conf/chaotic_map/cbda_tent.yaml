about:
  summary: CBDA's tent map, which starts on its peak and collapses to 0
kind: tent
tau0: 0.7
lam: 0.7
