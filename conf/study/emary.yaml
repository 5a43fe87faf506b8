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

report:
  notes:
    - We hold no copy of this paper's equations, tables or figures. It is checked by the claims of its text.
    - >-
      The paper has 21 data sets. We recall their names, the 8 agents and the 70 iterations from the authors' companion
      papers. We hold no copy of the two Clean sets, so 19 are run.
    - >-
      How a map's value scales the exploration parameter is our choice: its range is stretched over the native one. The
      verdicts are on that reading. Erratum: section 2.1 of the paper swaps GWO's ranges of a; above 1 it explores.
    - Each run splits the rows into thirds, to train, to guide the search and to test. Fitness comes from the second.
  rows: {breastew: wdbc}
  tie_digits: 4

  sections:
    - title: Fitness
      experiment: methods
      tables:
        - {name: fitness, title: Figures 7-12 and 20-22, kind: summary, statistics: &avg [mean, std], headline: true}
        - name: table07
          title: Table 7
          kind: pooled
          pairs: &all {cgwo: gwo, calo: alo, cmfo: mfo}
          note: The paper does not say what it pools; the final fitness is our choice.
        - {name: gwo_tests, kind: tests, where: [gwo, cgwo], reference: gwo, folded: true}
        - {name: alo_tests, kind: tests, where: [alo, calo], reference: alo, folded: true}
        - {name: mfo_tests, kind: tests, where: [mfo, cmfo], reference: mfo, folded: true}
      figures:
        - {name: fitness, title: Figures 7-12, kind: means}
        - {name: fitness_ranks, kind: critical_difference}
    - title: Held-out accuracy
      experiment: methods
      tables:
        - {name: accuracy, title: Figures 14-19, kind: summary, measure: test_accuracy, statistics: *avg}
        - {name: held_out, title: Held-out rows, kind: held_out, folded: true}
      figures:
        - {name: accuracy, title: Figures 14-19, kind: means, measure: test_accuracy}
        - {name: accuracy_ranks, kind: critical_difference, measure: test_accuracy}
    - title: Subset size
      experiment: methods
      tables:
        - {name: table04, title: Tables 4-6, kind: summary, measure: selected_share, statistics: [mean]}
    - title: The weight α
      text: α is the error's weight in the fitness, so only values at one α compare. The step of 0.01 is our choice.
      experiment: alpha
      tables:
        - &alpha {name: alpha, title: Figures 23-25, kind: totals, across: [fitness], along: fitness.error_weight}
      figures:
        - *alpha
    - title: Data and methods
      experiment: methods
      tables:
        - {name: table02, title: Table 2, kind: datasets}
        - {name: table03, title: Table 3, kind: methods}
      figures:
        - {name: maps, title: Figures 5-6, kind: maps}

  claims:
    - text: Either map improves the fitness of GWO on most data sets.
      <<: &most {kind: leads, experiment: methods, strictly: true, count: most}
      pairs: &gwo {cgwo: gwo}
    - {<<: *most, text: Either map improves the fitness of ALO on most data sets., pairs: &alo {calo: alo}}
    - {<<: *most, text: Either map improves the test accuracy of GWO on most data sets., pairs: *gwo, measure: test_accuracy}
    - {<<: *most, text: Either map improves the test accuracy of ALO on most data sets., pairs: *alo, measure: test_accuracy}
    - text: GWO's gain has p < 0.05 in both tests.
      <<: &pooled {kind: pooled, experiment: methods, runs: 20, note: Pooling the final fitness of all data sets is our choice.}
      pairs: *gwo
    - {<<: *pooled, text: ALO's gain has p < 0.05 in both tests., pairs: *alo}
    - {<<: *pooled, text: Neither map changes MFO significantly., pairs: {cmfo: mfo}, outcome: same}
    - text: The chaotic forms keep fewer features.
      <<: &averaged {kind: order, by: mean}
      experiment: methods
      measure: selected_share
      pairs: *all
      note: We read this as each form against its native one, on average over the data sets.
    - text: The chaotic forms have a similar STD of fitness.
      kind: alike
      experiment: methods
      pairs: *all
      statistic: std
      factor: 1.59
      count: most
      note: We read this as within the factor that an F-test at 0.05 allows for 20 runs, on most data sets.
    - text: Chaotic GWO still does well for α from 0.9 to 0.99.
      <<: &swept
        <<: *averaged
        experiment: alpha
        across: [fitness]
        note: We read this as a summed fitness no worse than the native form's, with either map and at every α.
      pairs: *gwo
    - {<<: *swept, text: Chaotic ALO still does well for α from 0.9 to 0.99., pairs: *alo}
