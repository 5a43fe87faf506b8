about:
  summary: The NBBA paper's tables, rerun and set beside the published numbers
  title: "NBBA: the niche-based bat algorithm"

tables: [ionosphere, sonar, madelon]
small: [ionosphere, sonar]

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
  printed_acceptance: &printed {dataset: "${small}", optimizer: [ba, nbba, moba, mo_nbba], optimizer.acceptance: printed}
  printed: {<<: *printed, optimizer.pulse: printed, optimizer.second_walk: true}
  random: {dataset: "${small}", optimizer: random, optimizer.population: 50, optimizer.iterations: 101, fitness: [error_only, nbba_weighted]}

report:
  reference: nbba
  notes:
    - >-
      One 70/30 hold-out both guides a run's search and gives its accuracy, so every accuracy is a search score.
      Stratifying, 5-NN, 100 iterations and 20 runs are our choices, as is the way that the bats' moves become bits.
    - >-
      The paper states both a 70/30 split and means of five 10-fold runs. Its sonar and madelon results fit single scores
      on 62 and 600 rows. We take the hold-out and set our means beside those numbers, so a printed one may well differ
      from our mean by chance. We judge Tables 8-11, which the others mostly repeat.
    - >-
      The paper's Algorithm 1 differs from Yang's program in three rules: it accepts only a move that beats the best
      of all bats, raises the pulse rate, and adds a second walk. The paper's tables are run with the program's rules.
      The printed ones have a section of their own, on ionosphere and sonar, and claims are judged under both.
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
      - {methods: [nsga2], text: "This looks like the result of one run, which our mean need not match."}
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
    - title: Data and methods
      experiment: [single, weighted, nsga2]
      tables:
        - {name: table01, title: Table 1, kind: datasets, across: [fitness]}
        - {name: methods, title: Tables 2-4, kind: methods, across: [fitness], folded: true}
    - title: By family
      experiment: &both [single, weighted]
      tables:
        - <<: &two {kind: matrix, across: [fitness], measures: [search_accuracy, n_selected]}
          name: table05
          title: Table 5
          published: 5
          folded: true
          where: [all_features, tournament_ga, moga, niche_ga, niche_moga]
        - {<<: *two, name: table06, title: Table 6, published: 6, folded: true, where: [all_features, inertia_bpso, mopso, niche_pso, niche_mopso]}
        - {<<: *two, name: table07, title: Table 7, published: 7, folded: true, where: [all_features, ba, moba, nbba, mo_nbba]}
    - title: By variant
      experiment: *both
      tables:
        - {<<: *two, name: table08, title: Table 8, published: 8, where: [tournament_ga, inertia_bpso, ba]}
        - {<<: *two, name: table09, title: Table 9, published: 9, where: [niche_ga, niche_pso, nbba], headline: true}
        - {<<: *two, name: table10, title: Table 10, published: 10, where: [moga, mopso, moba]}
        - {<<: *two, name: table11, title: Table 11, published: 11, where: [niche_moga, niche_mopso, mo_nbba]}
    - title: All methods
      text: The niche forms and MOGA have 50 agents and the rest 30, so they do not make equal numbers of evaluations.
      tables:
        - {<<: *two, name: table12, title: Table 12, published: 12, experiment: single, headline: true}
        - {<<: *two, name: table13, title: Table 13, published: 13, experiment: weighted}
        - &test {name: single_tests, kind: tests, experiment: single, measure: search_accuracy, reference: nbba, folded: true,
            title: One objective, note: The paper has no tests.}
        - {<<: *test, name: weighted_tests, title: Weighted, experiment: weighted, reference: mo_nbba}
        - {<<: *test, name: weighted_size_tests, title: Weighted, experiment: weighted, reference: mo_nbba, measure: n_selected}
      figures:
        - {name: accuracy, kind: box, experiment: *both, across: [fitness], measure: search_accuracy}
        - {name: niches, kind: niches, experiment: *both, across: [fitness]}
    - title: NSGA-II
      text: >-
        The paper prints one point of each front without saying which. Ours is the lowest error, ties going to fewer
        features. We note that its 96.59% and 98.07% fit 85/88 and 51/52, which are hold-outs of 25%, not our 30%.
      experiment: &fronts [nsga2, weighted]
      tables:
        - {<<: *two, name: table14, title: Table 14, published: 14, where: [nsga2, mo_nbba]}
      figures:
        - {name: fronts, kind: fronts, across: [fitness], run: 1, where: [nsga2, mo_nbba]}
    - title: The printed bats
      text: Each bat method with the program's rules, with the printed acceptance alone, and with all three printed rules.
      tables:
        - <<: *two
          name: readings
          title: Tables 8-11
          kind: readings
          experiment: [single, weighted, printed_acceptance, printed]
          where: [ba, nbba, moba, mo_nbba]
          rows: ${small}
          published: 8
    - title: Random search
      text: Not in the paper.
      tables:
        - &random {name: random, title: One objective, kind: against_random, experiment: [single, random], rows: "${small}",
            where: {fitness.error_weight: 1}}
        - {<<: *random, name: random_weighted, title: Weighted, experiment: [weighted, random], where: {fitness.error_weight: 0.7}}

  claims:
    - text: With one objective, BA is more accurate than GA and PSO on ionosphere.
      <<: &plain {section: "6", kind: leads, experiment: [single, weighted, printed], across: [fitness], measure: search_accuracy, strictly: true}
      method: ba
      against: [tournament_ga, inertia_bpso]
      rows: [ionosphere]
      under: &rules
        Rules of Yang's program: {where: [{optimizer.acceptance: [program, null]}]}
        Rules as printed: {where: [{optimizer: [ba, nbba, moba, mo_nbba], optimizer.acceptance: printed}, tournament_ga, inertia_bpso, moga, mopso]}
    - {<<: *plain, text: "With one objective, GA is more accurate than PSO and BA on sonar.", method: tournament_ga,
        against: [inertia_bpso, ba], rows: [sonar], under: *rules, note: "The printed GA ties with BA there, with one feature fewer."}
    - &weighted {<<: *plain, text: MOBA is more accurate than MOGA and MOPSO., method: moba, against: [moga, mopso],
        rows: "${small}", under: *rules}
    - {<<: *weighted, text: MOBA keeps fewer features than MOGA and MOPSO., measure: n_selected}
    - {<<: *weighted, text: Niching improves BA., measure: fitness, method: nbba, against: [ba], headline: true,
        note: &agents "We read this as a better mean fitness. The niche form has 50 agents against 30."}
    - {<<: *weighted, text: Niching improves MOBA., measure: fitness, method: mo_nbba, against: [moba], note: *agents}
    - {<<: *weighted, text: "NBBA is more accurate than GA, PSO and BA.", method: nbba, against: [tournament_ga, inertia_bpso, ba],
        headline: true, note: &main "This is the part of the main claim, that NBBA beats all the others, that needs no reconstruction."}
    - {<<: *weighted, text: "MO-NBBA has a better fitness than MOGA, MOPSO and MOBA.", measure: fitness, method: mo_nbba,
        against: [moga, mopso, moba], headline: true, note: *main}
    - &niched {text: MO-NBBA is more accurate than niche MOGA and niche MOPSO., section: "6", kind: leads, experiment: weighted,
        measure: search_accuracy, method: mo_nbba, against: [niche_moga, niche_mopso]}
    - {<<: *niched, text: MO-NBBA keeps fewer features than niche MOGA and niche MOPSO., measure: n_selected}
    - {<<: *niched, text: "On madelon, MO-NBBA has a better fitness than MOGA, MOPSO and MOBA.", measure: fitness,
        against: [moga, mopso, moba], rows: [madelon]}
    - text: NSGA-II can give better results than MO-NBBA.
      <<: &dominant {section: "8.2", kind: front_dominates, experiment: *fronts, across: [fitness], method: nsga2, strictly: true, count: 1}
      where: [mo_nbba, {optimizer: nsga2, optimizer.iterations: 100}]
      statistic: best
      note: We read “can” as in some run on some data set, with 100 generations.
    - {<<: *dominant, text: "On madelon, NSGA-II with 500 generations gives better results than MO-NBBA.", rows: [madelon],
        where: [mo_nbba, {optimizer: nsga2, optimizer.iterations: 500}]}
