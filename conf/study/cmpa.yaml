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

report:
  reference: cmpa
  notes:
    - >-
      The paper's text gives no split, k, encoding or fitness weight, and no constants for its beta map. One stratified
      80/20 hold-out for each run, 5-NN, a threshold of 0.5, weights of 0.99 and 0.01 and the constants are our choices.
      No rows are held out from the search, so every accuracy is a search score. A search flatters itself
      more on a small hold-out, so a cell that is better than the paper's may show only that the splits differ.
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
    not_comparable:
      - {methods: [alo, ga, pso], text: The paper quotes this from other work.}
      - {methods: [ecgoa, sfecgoa, ecabc], text: Ours is our own reading of the method and does not stand for the original.}
      - {tables: [6], methods: [cmpa], text: "This repeats Table 3 or 4, and is judged there."}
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
    - title: MPA and three other optimizers
      text: All have 10 agents and 100 iterations, in which MPA and CMPA make twice as many evaluations as the rest.
      experiment: rivals
      tables:
        - {name: table02, title: Table 2, kind: summary, measure: fitness, published: 2, statistics: &avg [mean, std], headline: true}
        - {name: table03, title: Table 3, kind: summary, measure: search_accuracy, published: 3, statistics: *avg, headline: true}
        - {name: table04, title: Table 4, kind: summary, measure: n_selected, published: 4, statistics: *avg, headline: true}
        - {name: rivals_tests, title: Rivals, kind: tests, reference: cmpa, folded: true}
        - {name: rivals_across, title: Rivals, kind: across, reference: cmpa}
      figures:
        - {name: accuracy, title: Table 3, kind: means, measure: search_accuracy}
        - {name: rivals_ranks, title: Rivals, kind: critical_difference}
    - title: CMPA against MPA
      text: The means that Table 5 prints beside its p-values are in Tables 2-4.
      experiment: rivals
      tables:
        - &table05 {name: table05_fitness, title: Table 5, kind: tests, where: [mpa, cmpa], reference: mpa, published: 5}
        - {<<: *table05, name: table05_accuracy, measure: search_accuracy}
        - {<<: *table05, name: table05_size, measure: n_selected}
    - title: Chaotic rivals
      text: Table 6 also prints MPA, whose numbers are those of Tables 3 and 4.
      experiment: chaotic_rivals
      tables:
        - {name: table06_accuracy, title: Table 6, kind: summary, measure: search_accuracy, published: 6, statistics: *avg}
        - {name: table06_size, title: Table 6, kind: summary, measure: n_selected, published: 6, statistics: *avg}
        - {name: table07, title: Table 7, kind: tests, measure: n_selected, published: 7, reference: cmpa}
      figures:
        - {name: chaotic_sizes, title: Table 6, kind: means, measure: selected_share}
    - title: Population and iterations
      text: The paper describes this study but prints no numbers. Its adopted 100 iterations lie outside the grid.
      experiment: sizes
      tables:
        - {name: sizes_totals, kind: totals, along: optimizer.iterations}
        - {name: sizes, kind: sweep, measures: [fitness, search_accuracy], folded: true}
      figures:
        - {name: sizes, kind: totals, along: optimizer.iterations}
    - title: Data and methods
      experiment: [rivals, chaotic_rivals]
      tables:
        - {name: table01, title: Table 1, kind: datasets, note: Our copy of congressew is one row short.}
        - {name: methods, kind: methods}

  claims:
    - text: CMPA has the best accuracy among MPA, ALO, GA and PSO.
      <<: &accurate {kind: order, measure: search_accuracy, order: [cmpa], tie_digits: 2}
      experiment: rivals
      note: Means tie at two decimals, as the paper prints them.
    - text: CMPA has the best accuracy among the chaotic methods.
      <<: *accurate
      experiment: chaotic_rivals
      note: Means tie at two decimals. The three rivals are our readings, two of them weak.
    - text: CMPA has the best fitness on every data set.
      kind: leads
      experiment: rivals
      method: cmpa
      tie_digits: 2
      note: Means tie at two decimals. The printed Table 2 supports 10 of 17, ties included.
    - text: CMPA keeps the fewest features among the chaotic methods on 15 of 17 data sets.
      <<: &sized {experiment: chaotic_rivals, measure: n_selected, method: cmpa}
      kind: leads
      count: 15
      note: The printed Table 7 supports 14. The three rivals are our readings, two of them weak.
    - text: CMPA's subset sizes differ significantly from those of every chaotic rival.
      <<: *sized
      kind: differs
      count: 17
      note: We read this as on all 17 data sets, as Table 7 prints it.
    - text: CMPA's fitness differs significantly from MPA's on no data set.
      <<: &native {kind: differs, experiment: rivals, method: cmpa, against: [mpa]}
      count: 0
      note: This and the next two are the 51 tests of Table 5. Chance alone makes about one test in 20 significant.
    - {<<: *native, text: CMPA's accuracy differs significantly from MPA's on no data set., measure: search_accuracy, count: 0}
    - {<<: *native, text: CMPA's subset size differs significantly from MPA's on 2 data sets., measure: n_selected, count: 2}
