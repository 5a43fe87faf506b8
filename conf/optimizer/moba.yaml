about:
  label: MOBA
  summary: Bat algorithm on bit strings, on 0.7·error + 0.3·|S|/d
  citation: Yang, NICSO 2010; as in Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: recalled
  evaluations: N
  departures: As ba. The paper's tables print accuracy for error in the objective; we follow its text.
method: bat.Bat
fitness: nbba_weighted
transfer: v4
population: 30
