about:
  summary: abs(tanh v)
shape: tanh
slope: 1
rule: flip
