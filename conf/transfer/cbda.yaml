about:
  summary: abs(tanh(v/2))
shape: tanh
slope: 0.5
rule: flip
