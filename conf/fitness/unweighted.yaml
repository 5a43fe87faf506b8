about:
  summary: error + |S|/d, as in the CDMO paper
error_weight: 1
size_weight: 1
