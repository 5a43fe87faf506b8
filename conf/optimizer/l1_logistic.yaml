about:
  label: L1 logistic
  summary: The best prefix of the ranking by L1 logistic coefficients
  citation: Tibshirani, J. R. Stat. Soc. B 58, 1996
  mark: recalled
  evaluations: up to 500 in all
  departures: Standardised columns, C = 1, each class against the rest, at most 10,000 sampled rows; columns with no weight follow by the loss's slope.
method: importance.LassoRanking
