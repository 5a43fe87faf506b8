about:
  summary: Every paper's method and the usual yardsticks, on one fitness, one budget and held-out rows
  title: The arena

methods: [auto, cbda, cdmo, cmpa, nbba, cgwo, calo, cmfo, ga, pso, sfe, unibfs, cso, sparse_ea, daea, all_features,
  random, hill_climbing, sffs, relieff, mrmr, l1_logistic, forest_importance]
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
    - {<<: *main, dataset: [waveform, allaml, orlraws10p, pixraw10p], repeats: 5, seed: 1}
    - {<<: *main, dataset: [basehock, relathe], repeats: 1, seed: 1}
  optimum:
    - &optimum {dataset: [exactly, exactly2, m_of_n], optimizer: exhaustive, budget: null, protocol.second_opinions: true}
    - {<<: *optimum, dataset: [breastcancer, diabetes, glass, heartew, tic_tac_toe, vowel, wine], seed: 1}
  budgets: {dataset: "${small}", optimizer: "${methods}", budget: [300, 800], plugin: true}
  chaos:
    - {dataset: "${small}", optimizer: cbda, chaotic_map: [cbda_tent, tent], chaotic_map.control: "${controls}"}
    - {dataset: "${small}", optimizer: [cdmo, cmpa, cgwo, calo, cmfo], chaotic_map.control: "${controls}"}
    - {dataset: "${small}", optimizer: [cbda_v1, dmo, mpa, gwo, alo, mfo]}

report:
  reference: auto
  notes:
    - >-
      Every method minimises 0.99·error + 0.01·|S|/d with at most 2,400 evaluations, by 5-fold cross-validation on the
      same 80% of the rows, and is judged on the other 20%. Rankings and floating selection may stop early.
    - >-
      Our own optimizer, auto, was tuned on the first group of data sets, so its place there flatters it. It met the
      second group once, after it was frozen.
    - >-
      Several swarms rank below random search in fitness, CMFO most of all. With their papers' small populations they
      converge early and then score the same few subsets again, while random search covers much of a narrow table.
      On 2,400 columns or more, floating selection spends its whole budget on its first step and keeps one column.
      SparseEA spends it there on grading single columns.
    - >-
      Each data set has 20 repeats, except that madelon, waveform, allaml and the two sets of raw pixels have 5, and
      basehock and relathe, the slowest, have 1. Times are CPU time on a machine that had other work.
  sections:
    - title: The tuning sets
      experiment: tuning
      tables:
        - {name: tuning_standings, title: Tuning sets, kind: standings, measure: test_accuracy, reference: cbda}
        - {name: tuning_hypervolume_standings, title: Tuning sets, kind: standings, measure: test_hypervolume, reference: cbda}
        - {name: tuning_across, title: Tuning sets, kind: across, measure: test_accuracy, reference: auto}
        - {name: tuning_bayesian, title: Tuning sets, kind: bayesian, measure: test_accuracy, reference: auto}
        - {name: tuning_accuracy, title: Tuning sets, kind: summary, measure: test_accuracy, statistics: &avg [mean, std], folded: true}
        - {name: tuning_tests, title: Tuning sets, kind: tests, measure: test_accuracy, reference: auto, folded: true}
        - {name: tuning_size, title: Tuning sets, kind: summary, measure: n_selected, statistics: *avg, folded: true}
        - {name: tuning_fitness, title: Tuning sets, kind: summary, measure: best_fitness, statistics: *avg, folded: true}
        - {name: tuning_hypervolume, title: Tuning sets, kind: summary, measure: test_hypervolume, statistics: *avg, folded: true}
        - {name: tuning_seconds, title: Tuning sets, kind: summary, measure: seconds, statistics: [mean], folded: true}
      figures:
        - {name: tuning_ranks, title: Tuning sets, kind: critical_difference, measure: test_accuracy}
        - {name: tuning_held_out, title: Tuning sets, kind: held_out, where: &few [auto, cbda, ga, hill_climbing, relieff]}
        - {name: tuning_fronts, title: Tuning sets, kind: fronts, measure: search_hypervolume, where: [auto, cbda, sfe, sparse_ea, daea]}
        - {name: tuning_targets, title: Tuning sets, kind: targets, where: *few}
    - title: The other sets
      experiment: unseen
      tables:
        - {name: unseen_standings, title: Other sets, kind: standings, measure: test_accuracy, reference: cbda}
        - {name: unseen_hypervolume_standings, title: Other sets, kind: standings, measure: test_hypervolume, reference: cbda}
        - {name: unseen_across, title: Other sets, kind: across, measure: test_accuracy, reference: auto}
        - {name: unseen_bayesian, title: Other sets, kind: bayesian, measure: test_accuracy, reference: auto}
        - {name: unseen_accuracy, title: Other sets, kind: summary, measure: test_accuracy, statistics: *avg, folded: true}
        - {name: unseen_tests, title: Other sets, kind: tests, measure: test_accuracy, reference: auto, folded: true}
        - {name: unseen_size, title: Other sets, kind: summary, measure: n_selected, statistics: *avg, folded: true}
        - {name: unseen_fitness, title: Other sets, kind: summary, measure: best_fitness, statistics: *avg, folded: true}
        - {name: unseen_hypervolume, title: Other sets, kind: summary, measure: test_hypervolume, statistics: *avg, folded: true}
        - {name: unseen_seconds, title: Other sets, kind: summary, measure: seconds, statistics: [mean], folded: true}
      figures:
        - {name: unseen_ranks, title: Other sets, kind: critical_difference, measure: test_accuracy}
        - {name: unseen_fronts, title: Other sets, kind: fronts, measure: search_hypervolume, where: [auto, cbda, sfe, sparse_ea, daea]}
        - {name: unseen_targets, title: Other sets, kind: targets, where: *few}
    - title: Search fitness
      text: These tables show how well each method minimises the fitness. They say nothing about held-out rows.
      tables:
        - {name: unseen_fitness_standings, title: Other sets, kind: standings, experiment: unseen, measure: best_fitness, reference: cbda}
        - {name: tuning_fitness_standings, title: Tuning sets, kind: standings, experiment: tuning, measure: best_fitness, reference: cbda}
    - title: The exhaustive optimum
      text: The sets with 13 features or fewer, on which every subset can be scored.
      tables:
        - {name: tuning_optimum, title: Tuning sets, kind: optimum, experiment: [tuning, optimum], where: {seed: 0}, across: [budget], reference: exhaustive}
        - {name: unseen_optimum, title: Other sets, kind: optimum, experiment: [unseen, optimum], where: {seed: 1}, across: [budget], reference: exhaustive}
    - title: Rank against budget
      experiment: [budgets, tuning]
      tables:
        - &budgets {name: budgets, title: Eight small sets, kind: rank_by_budget, measure: test_accuracy, rows: "${small}", across: [budget, protocol.second_opinions]}
      figures:
        - *budgets
    - title: Does chaos help?
      text: >-
        Each chaotic method runs on eight small sets, with its map and with the map replaced. The CBDA paper's map
        collapses to 0 at its second step, so CBDA also runs with a tent map that does not collapse.
      experiment: chaos
      tables:
        - {name: chaos_fitness, title: Chaos, kind: controls, measure: best_fitness}
        - {name: chaos_accuracy, title: Chaos, kind: controls, measure: test_accuracy}
      figures:
        - {name: maps, title: Chaos, kind: maps}
