about:
  summary: The CMPA paper's tables, rerun and set beside the published numbers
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
  printed: {dataset: "${tables}", optimizer: cmpa, optimizer.start: printed, optimizer.middle_phase: printed, optimizer.jump_mask: printed}
  random: {dataset: "${tables}", optimizer: random, optimizer.iterations: 200}

report:
  reference: cmpa
  notes:
    - >-
      The paper's text gives no split, k, encoding or fitness weight, and no constants for its beta map. It takes its
      objective from its reference 11. A public copy of that program holds out a random half of the rows and uses one
      neighbour, and so do we. This is the best of three protocols that we tried. With five neighbours, a 20% hold-out
      reproduced 45 of the 102 means of MPA and CMPA, and a 50% hold-out reproduced 58.
    - >-
      Stratifying, a threshold of 0.5, weights of 0.99 and 0.01 and the map's constants are our choices. The hold-out
      guides the search, so every accuracy is a search score.
    - The paper states 10 runs. The study has 20, since the printed p-values need that many.
    - >-
      A method marked as reconstructed is our reading of a description. Our readings of ECGOA and SFECGOA lose to random
      search on subsets, so a win over them means little, and says nothing about the originals.
  rows: {breastew: wdbc}
  tie_digits: 4

  published:
    paper: cmpa
    credit: Alrasheedi, Alnowibet, Saxena, Sallam and Mohamed, Mathematics 10(9):1411, 2022
    runs: 20
    rests_on: >-
      The paper names no split and no k, and these counts are for the best of three protocols that we tried. The other
      two reproduced 45 and 58 of the 102 means.
    not_comparable:
      - {methods: [alo, ga, pso], text: The paper quotes this from other work.}
      - {methods: [ecgoa, sfecgoa, ecabc], text: Ours is our own reading of the method and does not stand for the original.}
    errata:
      - {tables: [2, 5], text: "Table 5 has the fitness of MPA and CMPA the other way round from Table 2, as breastcancer, exactly and tic_tac_toe show."}
      - {tables: [2], text: ALO's 0.021 on waveform is probably 0.21.}
      - tables: [2, 3, 4]
        text: >-
          The weights are not stated. With 0.99 and 0.01, the printed accuracy and size give the printed fitness of MPA
          and CMPA within 0.01; each quoted column misses on 16 of 17 data sets.
      - {tables: [4, 6], text: A mean size such as 3.44 cannot come from 10 or 20 whole numbers.}
      - tables: [7]
        text: >-
          32 of the 51 printed p-values are 6.80e-8. That takes 20 runs a side, not the stated 10, and 40 different
          subset sizes, which data with 9 features cannot give.

  sections:
    - title: Data and methods
      experiment: [rivals, chaotic_rivals]
      tables:
        - {name: table01, title: Table 1, kind: datasets, note: Our copy of congressew is one row short.}
        - {name: methods, kind: methods, folded: true}
    - title: MPA and three other optimizers
      text: All have 10 agents and 100 iterations, in which MPA and CMPA make twice as many evaluations as the rest.
      experiment: rivals
      tables:
        - {name: table02, title: Table 2, kind: summary, measure: fitness, published: 2, statistics: &avg [mean, std], headline: true}
        - {name: table03, title: Table 3, kind: summary, measure: search_accuracy, published: 3, statistics: *avg}
        - {name: table04, title: Table 4, kind: summary, measure: n_selected, published: 4, statistics: *avg}
        - {name: rivals_tests, title: Rivals, kind: tests, reference: cmpa, folded: true}
        - {name: rivals_across, title: Rivals, kind: across, reference: cmpa, folded: true}
      figures:
        - {name: accuracy, title: Table 3, kind: means, measure: search_accuracy}
        - {name: rivals_ranks, title: Rivals, kind: critical_difference}
    - title: CMPA against MPA
      text: The means that Table 5 prints beside its p-values are in Tables 2-4.
      experiment: rivals
      tables:
        - &table05 {name: table05_fitness, title: Table 5, kind: tests, where: [mpa, cmpa], reference: mpa, published: 5, folded: true}
        - {<<: *table05, name: table05_accuracy, measure: search_accuracy}
        - {<<: *table05, name: table05_size, measure: n_selected}
    - title: Chaotic rivals
      text: Table 6 also prints MPA, whose numbers are those of Tables 3 and 4.
      experiment: chaotic_rivals
      tables:
        - {name: table06_accuracy, title: Table 6, kind: summary, measure: search_accuracy, published: 6, statistics: *avg}
        - {name: table06_size, title: Table 6, kind: summary, measure: n_selected, published: 6, statistics: *avg}
        - {name: table07, title: Table 7, kind: tests, measure: n_selected, published: 7, reference: cmpa, folded: true}
      figures:
        - {name: chaotic_accuracy, title: Figures 3-4, kind: means, measure: search_accuracy}
        - {name: chaotic_sizes, title: Figures 3-4, kind: means, measure: selected_share}
    - title: Population and iterations
      text: The paper describes this study but prints no numbers. Its adopted 100 iterations lie outside the grid.
      experiment: sizes
      tables:
        - {name: sizes_totals, kind: totals, along: optimizer.iterations}
        - {name: sizes, kind: sweep, measures: [fitness, search_accuracy], folded: true}
      figures:
        - {name: sizes, kind: totals, along: optimizer.iterations}
    - title: Random search
      text: Not in the paper.
      tables:
        - {name: random, kind: against_random, experiment: [rivals, chaotic_rivals, random]}
    - title: The printed rules
      text: >-
        Three of the paper's rules differ from MPA's program: the start, eq. 9 and eq. 13. The tables
        above follow the program. Here CMPA has all three as printed.
      tables:
        - {name: readings, title: Tables 2-4, kind: readings, experiment: [rivals, printed], where: cmpa, published: 2,
            measures: [fitness, search_accuracy, n_selected]}

  claims:
    - {text: "CMPA is more accurate than ALO, GA and PSO.", section: "5.1", kind: order, experiment: rivals,
        where: [cmpa, alo, ga, pso], measure: search_accuracy, order: [cmpa], headline: true}
    - {text: CMPA is more accurate than MPA., section: "5.1", kind: leads, experiment: rivals, method: cmpa, against: [mpa],
        measure: search_accuracy, strictly: true, count: most, tie_digits: 2, headline: true,
        note: "We read this as on most data sets, at the paper's two decimals. The printed Table 3 has it on 2."}
    - text: CMPA has the best fitness, or ties for it, on every data set.
      section: "5.1"
      kind: leads
      experiment: rivals
      method: cmpa
      tie_digits: 2
      note: Means tie at two decimals. The printed Table 2 supports 10 of 17, ties included.
    - {text: CMPA keeps the fewest features in many cases., section: "5.1", kind: leads, experiment: rivals, method: cmpa,
        measure: n_selected, count: 6, note: We read many as a third of the data sets.}
    - text: CMPA is competitive with MPA in fitness on almost all data sets.
      <<: &native {section: "5.2", kind: significant, test: rank_sum, experiment: rivals, method: cmpa, against: [mpa], outcome: no_worse}
      headline: true
      note: We read competitive as not significantly worse.
    - {<<: *native, text: CMPA is competitive with MPA in accuracy on almost all., measure: search_accuracy}
    - {<<: *native, text: CMPA is competitive with MPA in subset size on almost all., measure: n_selected}
    - text: CMPA's accuracy is competitive with that of the chaotic rivals on most data sets.
      <<: &chaotic {section: "5.3", experiment: chaotic_rivals, method: cmpa}
      kind: significant
      test: rank_sum
      measure: search_accuracy
      outcome: no_worse
      count: most
    - {<<: *chaotic, text: CMPA keeps fewer features than the chaotic rivals on 15 of 17., kind: leads, measure: n_selected, count: 15,
        note: The printed Table 7 supports 14.}
    - {<<: *chaotic, text: CMPA's subset size differs significantly from every chaotic rival's., kind: differs, test: rank_sum,
        measure: n_selected, count: 17}
