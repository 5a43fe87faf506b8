about:
  summary: σ(v/τ), with τ falling from 4 to 0.01
shape: sigmoid
slope: 1
rule: set
time_varying: true
