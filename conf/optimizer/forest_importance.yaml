about:
  label: Forest importance
  summary: The best prefix of the ranking by a random forest's impurity importance
  citation: Breiman, Mach. Learn. 45, 2001
  mark: recalled
  evaluations: up to 500 in all
  departures: scikit-learn's forest of 100 trees, on at most 10,000 sampled rows.
method: importance.ForestRanking
