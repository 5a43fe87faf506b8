about:
  summary: Singer's quartic
kind: singer
tau0: 0.7
