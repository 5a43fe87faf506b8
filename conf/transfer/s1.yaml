about:
  summary: σ(2v)
shape: sigmoid
slope: 2
rule: set
