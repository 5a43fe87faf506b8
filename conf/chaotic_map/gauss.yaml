about:
  summary: 1/x mod 1
kind: gauss
tau0: 0.61234567891  # From the customary 0.7 it reaches 0 in three steps.
