about:
  summary: abs(erf(v·√π/2))
shape: erf
slope: 1
rule: flip
