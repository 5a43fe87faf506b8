about:
  summary: The circle map, which these constants leave without chaos
kind: circle
tau0: 0.7
