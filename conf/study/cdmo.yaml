about:
  summary: The CDMO paper, on feature selection and on CEC 2022
  title: "CDMO: chaotic dwarf mongoose optimization"

tables: [wdbc, breastcancer, congressew, exactly, ionosphere, krvskp, m_of_n, sonar, spect, waveform]
functions: [cec2022_f1, cec2022_f2, cec2022_f3, cec2022_f4, cec2022_f5, cec2022_f6, cec2022_f7, cec2022_f8, cec2022_f9,
  cec2022_f10, cec2022_f11, cec2022_f12]
maps: [chebyshev, circle, gauss, iterative, logistic, piecewise, sine, singer, sinusoidal, tent]

settings:
  protocol: cdmo
  fitness: unweighted
  repeats: 25
  optimizer.population: 20
  optimizer.iterations: 100

experiments:
  maps: {dataset: "${tables}", optimizer: cdmo, chaotic_map: "${maps}"}
  rivals: {dataset: "${tables}", optimizer: [cdmo, dmo, pso, aco, aro, hho, woa], plugin: {budget: 5100}}
  hybrids: {dataset: "${tables}", optimizer: [cdmo, bga, rths, rsgw, hsgw, eo, ssapso], plugin: {budget: 5100}}
  cec_maps:
    &cec {dataset: "${functions}", optimizer: cdmo, chaotic_map: "${maps}", repeats: 30, optimizer.population: 30, optimizer.iterations: 1000}
  cec_rivals:
    - {<<: *cec, chaotic_map: sinusoidal}
    - dataset: ${functions}
      optimizer: [aha, avoa, csa, hho, ngo, sbo, arsca, scaoa]
      repeats: 30
      optimizer.population: 30
      optimizer.iterations: 1000
      plugin: {budget: 81000}
