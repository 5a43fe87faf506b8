about:
  summary: σ(v/3)
shape: sigmoid
slope: 0.3333333333333333
rule: set
