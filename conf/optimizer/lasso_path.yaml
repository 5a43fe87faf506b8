about:
  label: Lasso path
  summary: The best prefix of the order in which columns enter the lasso's path
  citation: Tibshirani, J. R. Stat. Soc. B 58, 1996
  mark: recalled
  evaluations: up to 500 in all
  departures: Standardised columns; logistic for labels, each class against the rest; the penalty falls by 15% a step, to a thousandth; columns that enter in one step follow by their weights; at most 10,000 sampled rows.
method: paths.LassoPath
