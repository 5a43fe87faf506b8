about:
  label: abess
  summary: The best subset for a linear, logistic or multinomial model, by splicing
  citation: Zhu, Wen, Zhu, Zhang and Wang, PNAS 117, 2020
  mark: checked
  evaluations: 1 in all
  departures: Runs its authors' package with its defaults, which `pip install 'fsbench[abess]'` adds; a text column's indicators form a group; at most 10,000 sampled rows. On a wide table with many classes, version 0.4.11 now and then crashes its process; the same command then goes on from the stored runs.
method: best_subset.Abess
