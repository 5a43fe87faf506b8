about:
  summary: Emary and Zawbaa's chaotic GWO, ALO and MFO
  title: Chaotic grey wolves, ant lions and moths

tables: [breastcancer, wdbc, congressew, exactly, exactly2, heartew, ionosphere, krvskp, lymphography, m_of_n, penglung,
  semeion, sonar, spect, tic_tac_toe, vote, waveform, wine, zoo]
alphas: [0.99, 0.98, 0.97, 0.96, 0.95, 0.94, 0.93, 0.92, 0.91, 0.9]

settings:
  protocol: emary
  repeats: 20
  optimizer.population: 8
  optimizer.iterations: 70

experiments:
  methods:
    - &native {dataset: "${tables}", optimizer: [gwo, alo, mfo, pso], plugin: {budget: 560}}
    - &chaotic {dataset: "${tables}", optimizer: [cgwo, calo, cmfo], chaotic_map: [singer, sinusoidal]}
  alpha:
    - {<<: *native, fitness.error_weight: "${alphas}", plugin: false}
    - {<<: *chaotic, fitness.error_weight: "${alphas}"}
