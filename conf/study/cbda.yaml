about:
  title: The CBDA paper, rerun
  summary: Tables 1-18 and the figures of the chaos-based binary dragonfly algorithm, beside the published numbers

datasets: [arrhythmia, breastcancer, dermatology, diabetes, exactly, exactly2, glass, heart_hungarian, hepatitis,
  hillvalley, ionosphere, krvskp, penglung, lung_cancer, lymphography, m_of_n, movement_libras, semeion, sonar, spect,
  tic_tac_toe, vowel, wdbc]
filter_rows: [breastcancer, breastew, exactly, exactly2, heartew, ionosphere, krvskp, lymphography, m_of_n, semeion,
  sonar, spect, tic_tac_toe]
starts: [0.1, 0.3, 0.5, 0.7, 0.9]
variants: [cbda_v1, cbda_v2, cbda_v3]
rivals: [ibda, bda, bwo, bes, cnn_cnn]

settings:
  protocol: cbda_as_run
  repeats: 30

experiments:
  ablations:
    dataset: ${datasets}
    optimizer: [cbda, cbda_v1, cbda_v2, cbda_v3]
  psi:
    dataset: [hillvalley, movement_libras, sonar]
    optimizer: cbda
    optimizer.psi: [0.6, 0.7, 0.8, 0.9, 1.0]
  tent:
    dataset: penglung
    optimizer: cbda
    chaotic_map.tau0: ${starts}
    chaotic_map.lam: ${starts}
  rivals:
    dataset: ${datasets}
    optimizer: [cbda, ibda, bda, bwo, bes, cnn_cnn]
    plugin: {budget: 2400}
  filters:
    dataset: [breastcancer, wdbc, exactly, exactly2, heart_hungarian, ionosphere, krvskp, lymphography, m_of_n, semeion,
      sonar, spect, tic_tac_toe]
    optimizer: [cbda, cfs, fcbf, f_score, ig, spectrum]
  stated:
    dataset: ${datasets}
    optimizer: cbda
    protocol: cbda_stated
    plugin: {budget: 2400}

report:
  reference: cbda
  notes:
    - >-
      Two things here are our inference, not the paper's text. The splits: ten fixed 10% hold-outs of all rows, which
      both guide the search and give the accuracy, where the paper states 64/16/20. And the food weight: 2u, where the
      paper prints 2uτ. Every accuracy is therefore a search score, except in the section on the stated protocol.
    - A method marked as reconstructed is our reading of a description. Its results do not stand for the original.
    - BreastEW and WDBC are one table. It has two rows, as in the paper, and counts once in our tests across data sets.
  rows: {breastew: wdbc, wdbc: wdbc, lung: penglung, heartew: heart_hungarian}
  continuity: false
  tie_digits: 4

  published:
    paper: cbda
    credit: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
    runs: 30
    settings: {psi: optimizer.psi, tau0: chaotic_map.tau0, lambda: chaotic_map.lam}
    not_comparable:
      - {tables: [18], methods: [cfs, fcbf, f_score, ig, spectrum], text: The paper quotes this from other work.}
      - rows: [hepatitis, lung_cancer, lymphography, semeion, spect]
        text: The paper appears to predict the file's last column (for lung_cancer, perhaps); we predict the true target.
      - rows: [breastcancer, glass, heartew, hillvalley, lung, tic_tac_toe, vowel]
        text: Our copy of these data differs from the paper's in row order, coding, missing values or size.
      - {methods: [ibda, cnn_cnn], text: Ours is a reconstruction and does not stand for the original.}
      - {tables: [7], methods: [cbda_v3], text: The printed column is that of BWO in Table 14.}
      - {tables: [5, 10], rows: [ionosphere], methods: [cbda_v3], text: The printed cell is that of CBDA-V2.}
    errata:
      - tables: [3]
        text: >-
          The chosen tent map is not chaotic. With τ₀ = λ it gives 1 and then stays at 0, and with λ = 0.5 it reaches 0
          within 56 steps. Those nine settings are the nine best of the printed table.
      - tables: [7, 14]
        text: >-
          Where the printed accuracies of CBDA never vary, they fit ten hold-outs of 10% and not the stated 16% part;
          two of the eight also fit a 20% part.
      - tables: [7]
        text: The printed CBDA-V3 column equals BWO's in Table 14, and contradicts its own fitness on 22 of 24 rows.
      - {tables: [5, 9, 10], text: "On ionosphere, the printed CBDA-V3 cells repeat those of CBDA-V2."}
      - {tables: [5], text: "The printed means give ranks of 1.3958 for CBDA and 1.8542 for CBDA-V1, one tie away from those printed."}
      - {tables: [12], text: "The text has CBDA ahead of IBDA on hillvalley, lung_cancer and spect; the table has it behind."}
      - {tables: [14], text: "The printed wins add up to 21.96, not 24."}
      - {tables: [15], text: "A p of 0.0105 is printed on exactly, where both methods always score 1."}
      - {tables: [16], text: "The printed means give BES a rank of 2.4583, not 4.4583."}
      - {tables: [17], text: "The printed means give BDA 15.25 wins, and ranks of 3.2292 for CBDA and 3.8958 for CNN-CNN."}
      - {tables: [18], text: CBDA has 0.92 on ionosphere here and 0.9078 in Table 7.}

  sections:
    - title: Ablations
      text: V1 has no chaos, V2 no population dynamics, and V3 the sigmoid transfer function.
      experiment: ablations
      tables:
        - name: table05
          title: Table 5
          kind: summary
          measure: fitness
          published: 5
          statistics: &avg [mean, std]
          headline: true
          note: >-
            On movement_libras, which has 15 classes, fitness depends on which class wins a tied vote. Ours goes to the
            lowest class number; the paper's order of classes is unknown.
        - {name: table06, title: Table 6, kind: tests, measure: fitness, published: 6, reference: cbda}
        - {name: table07, title: Table 7, kind: summary, measure: search_accuracy, published: 7, statistics: *avg}
        - {name: table08, title: Table 8, kind: tests, measure: search_accuracy, published: 8, reference: cbda}
        - {name: table09, title: Table 9, kind: summary, measure: seconds, published: 9, statistics: *avg}
        - {name: table10, title: Table 10, kind: summary, measure: n_selected, published: 10, statistics: *avg}
        - {name: ablations_across, title: Ablations, kind: across, reference: cbda}
      figures:
        - {name: ablations_run15, title: Figures 5-6, kind: convergence, run: 15}
        - {name: ablations_ranks, title: Ablations, kind: critical_difference}
    - title: Rivals
      text: The rivals share CBDA's 24 agents and 100 iterations, not its number of evaluations.
      experiment: rivals
      tables:
        - {name: table11, title: Table 11, kind: methods}
        - {name: table12, title: Table 12, kind: summary, measure: fitness, published: 12, statistics: *avg, headline: true}
        - {name: table13, title: Table 13, kind: tests, measure: fitness, published: 13, reference: cbda}
        - {name: table14, title: Table 14, kind: summary, measure: search_accuracy, published: 14, statistics: *avg}
        - {name: table15, title: Table 15, kind: tests, measure: search_accuracy, published: 15, reference: cbda}
        - {name: table16, title: Table 16, kind: summary, measure: seconds, published: 16, statistics: *avg}
        - {name: table17, title: Table 17, kind: summary, measure: n_selected, published: 17, statistics: *avg}
        - {name: rivals_across, title: Rivals, kind: across, reference: cbda}
      figures:
        - {name: rivals_run15, title: Figures 7-8, kind: convergence, run: 15}
        - {name: rivals_convergence, title: Rivals, kind: convergence}
        - {name: rivals_box, title: Rivals, kind: box}
        - {name: rivals_ranks, title: Rivals, kind: critical_difference}
    - title: Settings
      tables:
        - {name: table02, title: Table 2, kind: sweep, experiment: psi, published: 2}
        - {name: table03, title: Table 3, kind: sweep, experiment: tent, published: 3}
        - {name: table04, title: Table 4, kind: methods, experiment: ablations}
      figures:
        - {name: psi, title: Table 2, kind: heat_map, experiment: psi}
        - {name: tent, title: Table 3, kind: heat_map, experiment: tent}
        - {name: tent_sequences, title: Figure 1, kind: maps, experiment: tent}
    - title: Filters
      text: The filters are fitted on all rows, as CBDA searches all rows, so theirs are search scores too.
      experiment: filters
      tables:
        - {name: table18, title: Table 18, kind: summary, measure: search_accuracy, published: 18, statistics: *avg, rows: "${filter_rows}"}
      figures:
        - {name: filters, title: Figure 9, kind: means, measure: search_accuracy, rows: "${filter_rows}"}
    - title: The stated protocol
      text: CBDA with 64% of the rows to train, 16% to validate and 20% held out, as the paper describes.
      experiment: stated
      tables:
        - {name: stated, title: Stated protocol, kind: held_out, published: 7}
      figures:
        - {name: stated, title: Stated protocol, kind: held_out}
    - title: Data
      tables:
        - {name: table01, title: Table 1, kind: datasets, experiment: ablations}

  claims:
    - {text: CBDA ranks first in fitness among its ablations., kind: order, experiment: ablations, order: [cbda]}
    - {text: CBDA ranks first in accuracy among its ablations., kind: order, experiment: ablations, measure: search_accuracy, order: [cbda]}
    - {text: "The ablations rank CBDA, V1, V3, V2.", kind: order, experiment: ablations, order: [cbda, cbda_v1, cbda_v3, cbda_v2]}
    - text: Fitness differs from V1, V2 and V3 on 2, 22 and 19 of 24 data sets.
      <<: &ablated {kind: differs, experiment: ablations, method: cbda, against: "${variants}"}
      count: [2, 22, 19]
    - text: Accuracy differs from V1, V2 and V3 on 2, 21 and 19.
      <<: *ablated
      measure: search_accuracy
      count: [2, 21, 19]
    - {text: CBDA has the most wins in subset size among its ablations., kind: order, experiment: ablations, measure: n_selected, by: wins, order: [cbda]}
    - text: CBDA has the most wins in time among its ablations.
      kind: order
      experiment: ablations
      measure: seconds
      by: wins
      order: [cbda]
      note: This measures our implementation, not the authors'.
    - {text: "Among the ablations, CBDA's 15th run converges best on 18 data sets.", kind: leads, experiment: ablations, method: cbda, run: 15, count: 18, note: &final We compare that run's final fitness.}
    - {text: CBDA ranks first in fitness among its rivals., kind: order, experiment: rivals, order: [cbda]}
    - {text: CBDA ranks first in accuracy among its rivals., kind: order, experiment: rivals, measure: search_accuracy, order: [cbda]}
    - text: Fitness differs from IBDA, BDA, BWO, BES and CNN-CNN on 3, 22, 18, 20 and 10 data sets.
      <<: &rivalled {kind: differs, experiment: rivals, method: cbda, against: "${rivals}"}
      count: [3, 22, 18, 20, 10]
    - text: Accuracy differs from those five on 4, 22, 17, 18 and 9.
      <<: *rivalled
      measure: search_accuracy
      count: [4, 22, 17, 18, 9]
    - {text: "Among the rivals, CBDA's 15th run converges best on 17 data sets.", kind: leads, experiment: rivals, method: cbda, run: 15, count: 17, note: *final}
    - {text: BDA keeps the fewest features., kind: order, experiment: rivals, measure: n_selected, order: [bda]}
    - {text: ψ = 0.6 is best., kind: order, experiment: psi, by: mean, order: [{optimizer.psi: 0.6}]}
    - text: τ₀ = λ = 0.7 is best.
      kind: order
      experiment: tent
      by: mean
      order: [{chaotic_map.tau0: 0.7, chaotic_map.lam: 0.7}]
      note: The five settings with τ₀ = λ are one algorithm.
    - text: "Table 3's pattern: the nine settings whose map collapses are the nine best."
      kind: order
      experiment: tent
      by: mean
      order:
        - - {chaotic_map.lam: 0.5}
          - {chaotic_map.tau0: 0.1, chaotic_map.lam: 0.1}
          - {chaotic_map.tau0: 0.3, chaotic_map.lam: 0.3}
          - {chaotic_map.tau0: 0.7, chaotic_map.lam: 0.7}
          - {chaotic_map.tau0: 0.9, chaotic_map.lam: 0.9}
      note: This is our reading of the printed table.
    - text: CBDA beats every filter on 10 of 13 data sets.
      kind: leads
      experiment: filters
      rows: ${filter_rows}
      measure: search_accuracy
      method: cbda
      strictly: true
      count: 10
      note: Judged on our own filters.
