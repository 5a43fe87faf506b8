about:
  summary: Every paper's method and the usual yardsticks, on one fitness, one budget and held-out rows
  title: The arena

methods: [auto, cbda, cdmo, cmpa, nbba, cgwo, calo, cmfo, ga, pso, all_features, random, hill_climbing, sffs, relieff,
  mrmr, l1_logistic, forest_importance]
small: [sonar, ionosphere, movement_libras, penglung, arrhythmia, wdbc, congressew, spect]
controls: [none, shuffled, uniform, mean]

settings:
  protocol: nested
  budget: 2400
  repeats: 20

experiments:
  # The sets on which `auto` was tuned.
  tuning:
    - &main
      dataset: [sonar, ionosphere, movement_libras, penglung, arrhythmia, hillvalley, exactly, exactly2, m_of_n, wdbc,
        congressew, vote, spect, colon, leukemia]
      optimizer: ${methods}
      protocol.second_opinions: true
      plugin: true
    - {<<: *main, dataset: madelon, repeats: 5}
  # The sets that it met only after it was frozen, with a new seed.
  unseen:
    - <<: *main
      dataset: [breastcancer, diabetes, glass, heartew, hepatitis, krvskp, lymphography, tic_tac_toe, vowel, wine, zoo,
        lymphoma, nci9, warpar10p]
      seed: 1
    - {<<: *main, dataset: waveform, repeats: 5, seed: 1}
  optimum:
    - &optimum {dataset: [exactly, exactly2, m_of_n], optimizer: exhaustive, budget: null, protocol.second_opinions: true}
    - {<<: *optimum, dataset: [breastcancer, diabetes, glass, heartew, tic_tac_toe, vowel, wine], seed: 1}
  budgets: {dataset: "${small}", optimizer: "${methods}", budget: [300, 800], plugin: true}
  chaos:
    - {dataset: "${small}", optimizer: cbda, chaotic_map: [cbda_tent, tent], chaotic_map.control: "${controls}"}
    - {dataset: "${small}", optimizer: [cdmo, cmpa, cgwo, calo, cmfo], chaotic_map.control: "${controls}"}
    - {dataset: "${small}", optimizer: [cbda_v1, dmo, mpa, gwo, alo, mfo]}
