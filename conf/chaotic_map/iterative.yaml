about:
  summary: sin(0.7π/x)
kind: iterative
tau0: 0.61234567891  # From the customary 0.7, rounding alone decides the orbit.
