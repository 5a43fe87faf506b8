about:
  label: Boosted RFE
  summary: The best prefix of the ranking by recursive elimination with boosted trees' gain
  citation: Guyon, Weston, Barnhill and Vapnik, Mach. Learn. 46, 2002
  mark: recalled
  evaluations: up to 500 in all
  departures: LightGBM's trees of 8 leaves in place of a support vector machine; a wider table is first cut to a random forest's best 60 columns; at most 10,000 sampled rows.
method: paths.BoostedElimination
