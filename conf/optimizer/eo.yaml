about:
  label: EO
  summary: Equilibrium optimizer
  citation: Faramarzi, Heidarinejad, Stephens and Mirjalili, Knowl.-Based Syst. 191, 2020
  mark: checked
  evaluations: N
  departures: A beaten pool member is demoted; the authors' program overwrites it (optimizer.demote=false).
method: equilibrium.Equilibrium
population: 20
iterations: 100
