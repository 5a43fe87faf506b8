about:
  summary: σ(v)
shape: sigmoid
slope: 1
rule: set
