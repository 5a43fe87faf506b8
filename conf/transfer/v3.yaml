about:
  summary: abs(v)/√(1 + v²)
shape: algebraic
slope: 1
rule: flip
