about:
  summary: The CMPA paper
  title: "CMPA: chaos-embedded marine predators"

tables: [breastcancer, wdbc, congressew, exactly, exactly2, heartew, ionosphere, krvskp, lymphography, penglung, sonar,
  spect, tic_tac_toe, vote, waveform, wine, zoo]

settings:
  protocol: cmpa
  repeats: 20  # The paper states 10, but its p-values need 20.
  optimizer.population: 10
  optimizer.iterations: 100

experiments:
  rivals: {dataset: "${tables}", optimizer: [cmpa, mpa, alo, ga, pso], plugin: {budget: 2000}}
  chaotic_rivals: {dataset: "${tables}", optimizer: [cmpa, ecgoa, sfecgoa, ecabc], plugin: {budget: 2000}}
  sizes:
    dataset: [vote, tic_tac_toe, sonar, penglung, lymphography, exactly, congressew, breastcancer]
    optimizer: [mpa, cmpa]
    optimizer.population: [5, 10, 20]
    optimizer.iterations: [20, 30, 50, 70]
