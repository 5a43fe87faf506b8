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
  overwriting:
    - {dataset: "${tables}", optimizer: gwo, optimizer.demote: false}
    - {<<: *chaotic, optimizer: cgwo, optimizer.demote: false}
  printed_lions:
    - {dataset: "${tables}", optimizer: alo, optimizer.replacement: printed, optimizer.shrinking: printed}
    - {<<: *chaotic, optimizer: calo, optimizer.replacement: printed}
  random: {dataset: "${tables}", optimizer: random, optimizer.iterations: 71}

report:
  reference: calo
  notes:
    - We hold this paper's text, but not its equations, tables or figures. It is checked by the claims of its text.
    - >-
      The paper has 21 data sets. We recall their names, the 8 agents and the 70 iterations from the authors' companion
      papers. We hold no copy of the two Clean sets, so 19 are run.
    - >-
      How a map's value scales the exploration parameter is our choice: its range is stretched over the native one. The
      verdicts are on that reading. We suspect an error in section 2.1, which swaps GWO's ranges of a:
      it explores above 1.
    - >-
      Mirjalili's GWO program overwrites a beaten leader, where his paper implies that it moves down; this paper does not
      say which it did. It prints ALO with pairwise replacement, where the program keeps the best of all. The main
      tables have demoted leaders and the program's ant lions. The other forms have a section, and claims are judged under both.
    - Each run splits the rows into thirds, to train, to guide the search and to test. Fitness comes from the second.
  rows: {breastew: wdbc}
  tie_digits: 4

  sections:
    - title: Data and methods
      experiment: methods
      tables:
        - {name: table02, title: Table 2, kind: datasets, folded: true}
        - {name: table03, title: Table 3, kind: methods, folded: true}
      figures:
        - {name: schedules, title: Figures 5-6, kind: schedules}
    - title: Fitness
      experiment: methods
      tables:
        - {name: fitness, title: Figures 7-12, kind: summary, statistics: &avg [mean, std], headline: true}
      figures:
        - {name: fitness, title: Figures 7-12, kind: means}
        - {name: spiral, title: Figure 13, kind: spiral}
        - {name: fitness_ranks, kind: critical_difference}
    - title: Held-out accuracy
      experiment: methods
      tables:
        - {name: accuracy, title: Figures 14-19, kind: summary, measure: test_accuracy, statistics: *avg}
        - {name: held_out, title: Held-out rows, kind: held_out, folded: true}
      figures:
        - {name: accuracy, title: Figures 14-19, kind: means, measure: test_accuracy}
        - {name: accuracy_ranks, kind: critical_difference, measure: test_accuracy}
    - title: Spread, size and tests
      experiment: methods
      tables:
        - {name: table04, title: Tables 4-6, kind: summary, measure: selected_share, statistics: [mean]}
        - &table07 {name: table07, title: Table 7, kind: pooled, pairs: {cgwo: gwo, calo: alo, cmfo: mfo}, averaged: true,
            note: The paper does not say what it tests; the final fitness is our choice.}
        - {<<: *table07, name: table07_runs, title: "Table 7, on all runs together", averaged: false, folded: true}
        - {name: gwo_tests, kind: tests, where: [gwo, cgwo], reference: gwo, folded: true}
        - {name: alo_tests, kind: tests, where: [alo, calo], reference: alo, folded: true}
        - {name: mfo_tests, kind: tests, where: [mfo, cmfo], reference: mfo, folded: true}
      figures:
        - {name: spread, title: Figures 20-22, kind: means, statistic: std}
    - title: The weight α
      text: α is the error's weight in the fitness, so only values at one α compare. The step of 0.01 is our choice.
      experiment: alpha
      tables:
        - &alpha {name: alpha, title: Figures 23-25, kind: totals, across: [fitness], along: fitness.error_weight}
      figures:
        - *alpha
    - title: The other wolves and ant lions
      text: Here GWO overwrites a beaten leader, as its program does, and ALO follows the printed rules for replacement and shrinking.
      experiment: [overwriting, printed_lions]
      tables:
        - {name: other_fitness, title: Other forms, kind: summary, statistics: [mean], reference: gwo}
        - {<<: *table07, name: other_tests, title: Other forms, pairs: {cgwo: gwo, calo: alo}}
    - title: Random search
      text: Not in the paper.
      tables:
        - {name: random, kind: against_random, experiment: [methods, random]}

  claims:
    - text: Either map improves ALO's fitness on most data sets.
      <<: &most {section: "3.3", kind: leads, experiment: methods, strictly: true, count: most}
      pairs: &alo {calo: alo}
      under: &lions {Rules of ALO's program: {}, Rules as printed: {experiment: printed_lions}}
      headline: true
    - text: Either map improves GWO's fitness on most data sets.
      <<: *most
      pairs: &gwo {cgwo: gwo}
      under: &wolves {Beaten leaders move down: {}, Beaten leaders are overwritten: {experiment: overwriting}}
      headline: true
    - {<<: *most, text: Either map improves ALO's test accuracy., pairs: *alo, measure: test_accuracy, under: *lions,
        note: &on_most We read this as on most data sets.}
    - {<<: *most, text: Either map improves GWO's test accuracy., pairs: *gwo, measure: test_accuracy, under: *wolves, note: *on_most}
    - text: ALO's gain is significant in both tests.
      <<: &pooled {section: "3.3", kind: pooled, experiment: methods, runs: 20, averaged: true, headline: true,
          note: We test each run's fitness averaged over the data sets; the paper does not say what it tests.}
      pairs: *alo
      under: *lions
    - {<<: *pooled, text: GWO's gain is significant in both tests., pairs: *gwo, under: *wolves}
    - {<<: *pooled, text: Neither map changes MFO significantly., pairs: {cmfo: mfo}, outcome: same}
    - text: The chaotic forms have a comparable STD of fitness.
      section: "3.3"
      kind: alike
      experiment: methods
      pairs: {cgwo: gwo, calo: alo, cmfo: mfo}
      statistic: std
      factor: 1.59
      count: most
      under: {Main form: {}, Other form: {experiment: [overwriting, printed_lions], pairs: {cgwo: gwo, calo: alo}}}
      note: We read this as within the factor that an F-test at 0.05 allows for 20 runs, on most data sets.
    - text: Chaotic ALO keeps fewer features than ALO.
      <<: &smaller {section: "3.3", kind: order, by: mean, experiment: methods, measure: selected_share}
      pairs: *alo
      under: *lions
      note: We read this and the next two as on average over the data sets.
    - {<<: *smaller, text: Chaotic GWO keeps fewer features than GWO., pairs: *gwo, under: *wolves}
    - {<<: *smaller, text: Chaotic MFO keeps fewer features than MFO., pairs: {cmfo: mfo}}
    - text: Chaotic ALO still performs well for α from 0.9 to 0.99.
      <<: &swept {section: "3.3", kind: does_well, experiment: alpha, across: [fitness], along: fitness.error_weight,
          note: We read this as ahead of the native form or in the better half of the ten optimizers at every α.}
      method: calo
      against: [alo]
    - {<<: *swept, text: Chaotic GWO still performs well for α from 0.9 to 0.99., method: cgwo, against: [gwo]}
