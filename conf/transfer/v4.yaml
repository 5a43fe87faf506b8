about:
  summary: abs((2/π)·arctan(πv/2))
shape: arctan
slope: 1
rule: flip
