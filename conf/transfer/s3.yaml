about:
  summary: σ(v/2)
shape: sigmoid
slope: 0.5
rule: set
