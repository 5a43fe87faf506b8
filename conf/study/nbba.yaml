about:
  summary: The NBBA paper
  title: "NBBA: the niche-based bat algorithm"

tables: [ionosphere, sonar, madelon]

settings:
  protocol: nbba
  fitness: error_only  # The weighted forms bring their own.
  repeats: 20  # The paper's five are too few for a test.

experiments:
  single:
    dataset: ${tables}
    optimizer: [all_features, tournament_ga, inertia_bpso, ba, niche_ga, niche_pso, nbba]
    plugin: {budget: 5000}
  weighted: {dataset: "${tables}", optimizer: [moga, mopso, moba, niche_moga, niche_mopso, mo_nbba]}
  nsga2:
    - {dataset: "${tables}", optimizer: nsga2, optimizer.iterations: 100, optimizer.population: 20}
    - {dataset: [ionosphere, sonar], optimizer: nsga2, optimizer.iterations: 50, optimizer.population: 16}
    - {dataset: madelon, optimizer: nsga2, optimizer.iterations: 500, optimizer.population: 20}
