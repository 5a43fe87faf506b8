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

report:
  reference: nbba
  notes:
    - >-
      One 70/30 hold-out both guides a run's search and gives its accuracy, so every accuracy is a search score.
      Stratifying, 5-NN, 100 iterations and 20 runs are our choices, as is the way that the bats' moves become bits.
    - >-
      The paper states both a 70/30 split and means of five 10-fold runs. Its sonar and madelon results fit single scores
      on 62 and 600 rows. We take the hold-out and set our means beside those numbers, so a printed one may well differ
      from our mean by chance. We judge Tables 8-11, which the others mostly repeat, and NSGA-II in Table 14.
    - >-
      The plain forms minimise the error. The weighted ones, which the paper calls multi-objective, minimise
      0.7·error + 0.3·|S|/d. Their fitness values do not compare, so the tables show accuracy and subset size.
    - >-
      The paper's GA, PSO and k-NN are our tournament_ga, inertia_bpso and all_features. It does not describe its niche GA
      and niche PSO; ours are reconstructions, and do not stand for the originals.
  tie_digits: 4

  published:
    paper: nbba
    credit: Saleem, Zafar and Sabzwari, Computation 7(3):49, 2019
    runs: 5
    methods: {ga: tournament_ga, pso: inertia_bpso, knn: all_features}
    settings: {generations: optimizer.iterations, population: optimizer.population}
    not_comparable:
      - rows: [madelon]
        text: The paper states 4,400 rows and appears to score 600. We have the 2,600 with public labels, and score 780.
      - {methods: [all_features], text: The printed baselines of ionosphere and sonar look swapped.}
      - {tables: [5, 6, 7, 12, 13], text: Tables 8-11 are the ones that we judge.}
      - {tables: [14], methods: [mo_nbba], text: "This repeats Table 11, and is judged there."}
      - methods: [niche_ga, niche_pso, niche_moga, niche_mopso]
        text: Ours is a reconstruction and does not stand for the original.
    errata:
      - tables: [5, 6, 7]
        text: >-
          The all-features baselines look swapped: ionosphere's 80.64% is 50/62, which fits sonar, and sonar's 80.00% is
          84/105, which fits ionosphere.
      - {tables: [5], text: GA on sonar has 0.9196 here and 0.9193 in Table 8.}
      - {tables: [6], text: "The sonar column repeats ionosphere, but for k-NN. PSO on madelon has 0.7580 here and 0.7583 in Table 8."}
      - {tables: [7, 10], text: The abstract gives MOBA 93.33% on ionosphere and 248 features on madelon; the tables give 92.38% and 225.}
      - {tables: [7, 11], text: The abstract gives MO-NBBA 19 features on sonar; the tables give 13.}
      - {tables: [12], text: Niche GA on sonar repeats its cells on ionosphere.}
      - {tables: [13], text: "On ionosphere, MOGA repeats the cells of GA, and niche MOPSO those of niche MOGA."}

  sections:
    - title: By variant
      experiment: &both [single, weighted]
      tables:
        - <<: &two {kind: sweep, across: [fitness], measures: [search_accuracy, n_selected]}
          name: table08
          title: Table 8
          published: 8
          where: [tournament_ga, inertia_bpso, ba]
        - {<<: *two, name: table09, title: Table 9, published: 9, where: [niche_ga, niche_pso, nbba]}
        - {<<: *two, name: table10, title: Table 10, published: 10, where: [moga, mopso, moba]}
        - {<<: *two, name: table11, title: Table 11, published: 11, where: [niche_moga, niche_mopso, mo_nbba]}
    - title: All methods
      text: The niche forms and MOGA have 50 agents and the rest 30, so they do not make equal numbers of evaluations.
      tables:
        - {<<: *two, name: table12, title: Table 12, published: 12, experiment: single}
        - {<<: *two, name: table13, title: Table 13, published: 13, experiment: weighted}
        - &test {name: single_tests, kind: tests, experiment: single, measure: search_accuracy, reference: nbba, note: The paper has no tests.}
        - {<<: *test, name: weighted_tests, experiment: weighted, reference: mo_nbba}
        - {<<: *test, name: weighted_size_tests, experiment: weighted, reference: mo_nbba, measure: n_selected}
      figures:
        - {name: accuracy, kind: box, experiment: *both, across: [fitness], measure: search_accuracy}
        - {name: niches, kind: niches, experiment: *both, across: [fitness]}
    - title: NSGA-II
      text: >-
        The paper prints one point of each front without saying which. Ours is the lowest error, ties going to fewer
        features. We note that its 96.59% and 98.07% fit 85/88 and 51/52, which are hold-outs of 25%, not our 30%.
      experiment: &fronts [nsga2, weighted]
      tables:
        - {<<: *two, name: table14, title: Table 14, published: 14, where: [nsga2, mo_nbba], rows: [ionosphere, sonar]}
        - {<<: *two, name: table14_madelon, title: "Table 14, madelon", published: 14, where: [nsga2, mo_nbba], rows: [madelon]}
      figures:
        - {name: fronts, kind: fronts, across: [fitness], run: 1}
    - title: By family
      experiment: *both
      tables:
        - {<<: *two, name: table05, title: Table 5, published: 5, folded: true, where: [all_features, tournament_ga, moga, niche_ga, niche_moga]}
        - {<<: *two, name: table06, title: Table 6, published: 6, folded: true, where: [all_features, inertia_bpso, mopso, niche_pso, niche_mopso]}
        - {<<: *two, name: table07, title: Table 7, published: 7, folded: true, where: [all_features, ba, moba, nbba, mo_nbba]}
    - title: Data and methods
      experiment: [single, weighted, nsga2]
      tables:
        - {name: table01, title: Table 1, kind: datasets, across: [fitness]}
        - {name: methods, title: Tables 2-4, kind: methods, across: [fitness]}

  claims:
    - text: MOBA leads or ties MOGA and MOPSO in both accuracy and size on all three data sets.
      kind: dominates
      experiment: weighted
      method: moba
      against: [moga, mopso]
    - text: MO-NBBA leads or ties niche MOGA and niche MOPSO in both on all three.
      kind: dominates
      experiment: weighted
      method: mo_nbba
      against: [niche_moga, niche_mopso]
      note: Those two are our reconstructions.
    - text: NSGA-II dominates MO-NBBA on all three (by one point of its front).
      <<: &dominant
        experiment: *fronts
        across: [fitness]
        where: [mo_nbba, {optimizer: nsga2, optimizer.iterations: 100}]
        method: nsga2
        strictly: true
      kind: dominates
      note: The point is our choice, the lowest error. NSGA-II has 100 generations, the setting that all three share.
    - text: NSGA-II dominates MO-NBBA on all three (by its whole front).
      <<: *dominant
      kind: front_dominates
      note: This second reading does not depend on our choice of point.
    - text: Niching improves the bat algorithm.
      kind: leads
      experiment: *both
      across: [fitness]
      pairs: {nbba: ba, mo_nbba: moba}
      strictly: true
      count: most
      note: We read this as a better mean fitness on most data sets, in both forms. The niche forms have 50 agents against 30.
    - text: With one objective, BA beats GA and PSO on ionosphere and madelon.
      <<: &plain {kind: leads, experiment: single, where: [tournament_ga, inertia_bpso, ba], measure: search_accuracy}
      method: ba
      rows: [ionosphere, madelon]
      strictly: true
    - text: With one objective, GA wins on sonar.
      <<: *plain
      method: tournament_ga
      rows: [sonar]
      note: We compare accuracy. The printed GA ties with BA there, with one feature fewer.
