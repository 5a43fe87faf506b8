about:
  summary: abs(tanh(v/τ)), with τ falling from 4 to 0.01
shape: tanh
slope: 1
rule: flip
time_varying: true
