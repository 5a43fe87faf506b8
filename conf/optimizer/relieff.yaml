about:
  label: ReliefF
  summary: The best prefix of the ReliefF ranking
  citation: Kononenko, ECML 1994
  mark: recalled
  evaluations: up to 500 in all
  departures: Ranges are rounded to 5,040 steps; a large table is sampled, to at most 10,000 rows and 2,500 queries.
method: importance.ReliefRanking
