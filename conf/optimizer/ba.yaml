about:
  label: BA
  summary: Bat algorithm on bit strings
  citation: Yang, NICSO 2010; as in Saleem, Zafar and Sabzwari, Computation 7:49, 2019
  mark: recalled
  evaluations: N
  departures: How velocities and walks become bits is our choice, as is α = γ = 0.9; acceptance, pulse rate and the single walk follow Yang's program, not the print (optimizer.acceptance=printed, pulse=printed, second_walk=true).
method: bat.Bat
transfer: v4
population: 30
