about:
  title: The CBDA paper, rerun
  summary: Tables 1-18 and the figures of the chaos-based binary dragonfly algorithm, beside the published numbers

# The sets named cbda_ are the paper's own forms. Runs on the two slow ones cost up to ten times as much.
quick: [arrhythmia, cbda_breastcancer, dermatology, diabetes, exactly, exactly2, cbda_glass, heart_hungarian,
  cbda_hepatitis, ionosphere, krvskp, penglung, cbda_lung_cancer, cbda_lymphography, m_of_n, movement_libras, sonar,
  cbda_spect, cbda_tic_tac_toe, vowel, wdbc]
slow: [cbda_hillvalley, cbda_semeion]
filter_rows: [breastcancer, breastew, exactly, exactly2, heartew, ionosphere, krvskp, lymphography, m_of_n, semeion,
  sonar, spect, tic_tac_toe]
starts: [0.1, 0.3, 0.5, 0.7, 0.9]

settings:
  protocol: cbda_as_run
  repeats: 30

experiments:
  ablations:
    - {dataset: "${quick}", optimizer: &ablations [cbda, cbda_v1, cbda_v2, cbda_v3]}
    - {dataset: "${slow}", optimizer: *ablations}
  psi:
    dataset: [cbda_hillvalley, movement_libras, sonar]
    optimizer: cbda
    optimizer.psi: [0.6, 0.7, 0.8, 0.9, 1.0]
  tent:
    dataset: penglung
    optimizer: cbda
    chaotic_map.tau0: ${starts}
    chaotic_map.lam: ${starts}
  rivals:
    - &rivals {dataset: "${quick}", optimizer: [cbda, ibda, bda, bwo, bes, cnn_cnn], plugin: {budget: 2400}}
    - {<<: *rivals, dataset: "${slow}"}
  filters:
    dataset: [cbda_breastcancer, wdbc, exactly, exactly2, heart_hungarian, ionosphere, krvskp, cbda_lymphography, m_of_n,
      cbda_semeion, sonar, cbda_spect, cbda_tic_tac_toe]
    optimizer: [cbda, cfs, fcbf, f_score, ig, spectrum]
  stated:
    - &stated {dataset: "${quick}", optimizer: cbda, protocol: cbda_stated, plugin: {budget: 2400}}
    - {<<: *stated, dataset: "${slow}", repeats: 10}
  random:
    - {dataset: "${quick}", optimizer: random}
    - {dataset: "${slow}", optimizer: random}
  readings:
    - &read {dataset: [arrhythmia, ionosphere, sonar, wdbc], optimizer: [cbda, cbda_v2], repeats: 10}
    - {<<: *read, optimizer.food_weight: 2u_tau}
    - {<<: *read, optimizer: cbda, optimizer.ranking: printed}
    - {<<: *read, optimizer.moves: in_turn}
    - {<<: *read, optimizer.memory: false}
    - {<<: *read, optimizer.first_step: bits}
    - {<<: *read, optimizer.separation: repelling}
    - {<<: *read, optimizer.weights: shared}

report:
  reference: cbda
  notes:
    - >-
      Two things here are our inference, not the paper's text. The splits: ten fixed 10% hold-outs of all rows, which
      both guide the search and give the accuracy, where the paper states 64/16/20. And the food weight: 2u, where the
      paper prints 2uτ. Every accuracy is therefore a search score, except in the section on the stated protocol.
    - >-
      With the paper's constants its tent map is not chaotic: it gives 1 and then stays at 0. We keep it so, since the
      printed results depend on that.
    - >-
      Nine rows are run on tables in the form that the paper appears to have used, which we inferred from its numbers.
      On hepatitis, lung_cancer, lymphography, semeion and spect that form predicts the file's last column and not the
      true target. Their numbers check the paper, and say nothing about those diseases or digits.
    - A method marked as reconstructed is our reading of a description. Its results do not stand for the original.
      Our CNN-CNN is weak, and on about half of the data sets loses to random search at its own budget.
    - >-
      To save time, some cells of the sections that are not in the paper have 10 runs. The note under each table says
      which; repeats=30 completes them.
    - BreastEW and WDBC are one table. It has two rows, as in the paper, and counts once in our tests across data sets.
  rows: {breastew: wdbc, wdbc: wdbc, lung: penglung, heartew: heart_hungarian, breastcancer: cbda_breastcancer,
    glass: cbda_glass, hepatitis: cbda_hepatitis, hillvalley: cbda_hillvalley, lung_cancer: cbda_lung_cancer,
    lymphography: cbda_lymphography, semeion: cbda_semeion, spect: cbda_spect, tic_tac_toe: cbda_tic_tac_toe}
  continuity: false
  tie_digits: 4

  published:
    paper: cbda
    credit: 'Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection"'
    runs: 30
    rests_on: >-
      These counts rest on our inferences from the paper's numbers: a split other than the one it states, a food weight
      other than the one it prints, and the form of nine tables, in which four of the 19 comparable ones predict a
      column that is not their true target. The 19 also count WDBC twice, as the paper does.
    settings: {psi: optimizer.psi, tau0: chaotic_map.tau0, lambda: chaotic_map.lam}
    not_comparable:
      - {tables: [18], methods: [cfs, fcbf, f_score, ig, spectrum], text: The paper quotes this from other work.}
      - rows: [spect, tic_tac_toe]
        text: >-
          Ties between distances decide the score on this table. The rule that breaks them moves it by more than the
          paper's STD, and the paper's numbers fit the rule of scikit-learn 0.24, which is not ours.
      - rows: [heartew, lung, vowel]
        text: We could not identify the paper's copy of these data. Ours differs in row order, coding or size.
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
    - title: Data and settings
      tables:
        - {name: table01, title: Table 1, kind: datasets, experiment: ablations}
        - &tuning {name: table02, title: Table 2, kind: matrix, experiment: psi, published: 2,
            measures: [search_accuracy, n_selected, fitness, seconds],
            note: "For ψ above 0.6 the printed values are about what a map that does not collapse gives; that is a guess."}
        - {<<: *tuning, name: table03, title: Table 3, experiment: tent, published: 3, down: chaotic_map.tau0, note: ""}
        - {name: table04, title: Table 4, kind: methods, experiment: ablations, folded: true}
      figures:
        - {name: tent_sequence, title: Figure 1, kind: maps, experiment: ablations, where: cbda, rows: [sonar], steps: 500}
        - {name: transfer, title: Figure 3, kind: transfer, experiment: ablations, where: [cbda, cbda_v3], rows: [sonar]}
        - {name: tent, title: Table 3, kind: heat_map, experiment: tent}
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
        - &tests {name: table06, title: Table 6, kind: tests, measure: fitness, published: 6, reference: cbda, folded: true}
        - {name: table07, title: Table 7, kind: summary, measure: search_accuracy, published: 7, statistics: *avg}
        - {<<: *tests, name: table08, title: Table 8, measure: search_accuracy, published: 8}
        - {name: table09, title: Table 9, kind: summary, measure: seconds, published: 9, statistics: *avg, folded: true}
        - {name: table10, title: Table 10, kind: summary, measure: n_selected, published: 10, statistics: *avg}
        - {name: ablations_across, title: Ablations, kind: across, reference: cbda, folded: true}
      figures:
        - {name: ablations_run15, title: Figures 5-6, kind: convergence, run: 15}
        - {name: ablations_ranks, title: Ablations, kind: critical_difference}
    - title: Rivals
      text: The rivals share CBDA's 24 agents and 100 iterations, not its number of evaluations.
      experiment: rivals
      tables:
        - {name: table11, title: Table 11, kind: methods, folded: true}
        - {name: table12, title: Table 12, kind: summary, measure: fitness, published: 12, statistics: *avg, headline: true}
        - {<<: *tests, name: table13, title: Table 13, published: 13}
        - {name: table14, title: Table 14, kind: summary, measure: search_accuracy, published: 14, statistics: *avg}
        - {<<: *tests, name: table15, title: Table 15, measure: search_accuracy, published: 15}
        - {name: table16, title: Table 16, kind: summary, measure: seconds, published: 16, statistics: *avg, folded: true}
        - {name: table17, title: Table 17, kind: summary, measure: n_selected, published: 17, statistics: *avg}
        - {name: rivals_across, title: Rivals, kind: across, reference: cbda, folded: true}
      figures:
        - {name: rivals_run15, title: Figures 7-8, kind: convergence, run: 15}
        - {name: rivals_ranks, title: Rivals, kind: critical_difference}
    - title: Filters
      text: The filters are fitted on all rows, as CBDA searches all rows, so theirs are search scores too.
      experiment: filters
      tables:
        - {name: table18, title: Table 18, kind: summary, measure: search_accuracy, published: 18, statistics: *avg, rows: "${filter_rows}"}
      figures:
        - {name: filters, title: Figure 9, kind: means, measure: search_accuracy, rows: "${filter_rows}"}
    - title: Random search
      text: Not in the paper.
      tables:
        - {name: random, kind: against_random, experiment: [ablations, rivals, random]}
    - title: Other readings
      text: >-
        Our CBDA keeps fewer columns than the paper's on wide tables, and our V2 is better than printed. We tried seven
        other readings, one at a time. From the paper: the food weight of eq. 10, the ranking of eq. 13, scoring each
        move in turn, and food and enemy without memory. From the dragonfly program that it builds on: random first
        steps, a repelling separation, and weights shared by all agents. None explains the gaps: only the printed
        food weight keeps clearly more columns, and it makes V2 worse than printed. The tables above use none of them.
      tables:
        - {name: readings, title: Tables 5 and 10, kind: readings, experiment: readings, published: 5, measures: [fitness, n_selected]}
    - title: The stated protocol
      text: CBDA with 64% of the rows to train, 16% to validate and 20% held out, as the paper describes.
      experiment: stated
      tables:
        - {name: stated, title: Stated protocol, kind: held_out, published: 7}
      figures:
        - {name: stated, title: Stated protocol, kind: held_out}

  claims:
    - {text: ψ = 0.6 gives the best fitness., section: 5.2.1, kind: order, experiment: psi, by: mean, order: [{optimizer.psi: 0.6}]}
    - text: τ₀ = λ = 0.7 gives the best fitness.
      section: 5.2.1
      kind: order
      experiment: tent
      by: mean
      order: [{chaotic_map.tau0: 0.7, chaotic_map.lam: 0.7}]
      note: The five settings with τ₀ = λ are one algorithm.
    - &ablated {text: CBDA ranks first in fitness among its ablations., section: 5.3.2, kind: order, experiment: ablations, order: [cbda],
        headline: true}
    - {<<: *ablated, text: "In fitness the ablations rank CBDA, V1, V3, V2.", order: [cbda, cbda_v1, cbda_v3, cbda_v2], headline: false}
    - {<<: *ablated, text: CBDA ranks first in accuracy among its ablations., measure: search_accuracy, headline: false}
    - {<<: *ablated, text: CBDA has the most wins in subset size among its ablations., measure: n_selected, by: wins, headline: false}
    - {<<: *ablated, text: CBDA has the most wins in time among its ablations., measure: seconds, by: wins, headline: false}
    - text: CBDA's fitness is significantly better than V2's on 22 data sets.
      <<: &tested {section: 5.3.2, kind: significant, test: rank_sum, experiment: ablations, method: cbda}
      against: [cbda_v2]
      count: 17
      headline: true
      note: Of these 19, the printed Table 6 has 17.
    - {<<: *tested, text: CBDA's fitness is significantly better than V3's on 19., against: [cbda_v3], count: 16,
        note: "Of these 19, the printed Table 6 has 16."}
    - {<<: *tested, text: "CBDA and V1, which has no chaos, do not differ significantly in fitness on most data sets.",
        against: [cbda_v1], outcome: same, count: most, headline: true}
    - {<<: *tested, text: CBDA's accuracy is significantly better than V2's., measure: search_accuracy, against: [cbda_v2], count: most,
        note: &most We read this as on most data sets.}
    - {<<: *tested, text: CBDA's accuracy is significantly better than V3's., measure: search_accuracy, against: [cbda_v3], count: most,
        note: *most}
    - {text: "Among the ablations, CBDA's 15th run converges fastest on 18 data sets.", section: 5.3.2, kind: untestable,
        note: &one_run "This describes one run of theirs, judged by eye. Our 15th run is another draw."}
    - &rivalled {text: CBDA ranks first in fitness among its five rivals., section: 5.3.3, kind: order, experiment: rivals, order: [cbda]}
    - {<<: *rivalled, text: CBDA ranks first in accuracy among its five rivals., measure: search_accuracy}
    - &beats {<<: *tested, text: CBDA's fitness is significantly better than BDA's on most data sets., section: 5.3.3,
        experiment: rivals, against: [bda], count: most, headline: true}
    - {<<: *beats, text: CBDA's fitness is significantly better than BWO's on most., against: [bwo], headline: false}
    - {<<: *beats, text: CBDA's fitness is significantly better than BES's on most., against: [bes], headline: false}
    - &accurate {<<: *beats, text: CBDA's accuracy is significantly better than BDA's on most., measure: search_accuracy, headline: false}
    - {<<: *accurate, text: CBDA's accuracy is significantly better than BWO's on most., against: [bwo]}
    - {<<: *accurate, text: CBDA's accuracy is significantly better than BES's on most., against: [bes]}
    - {<<: *beats, text: CBDA's fitness is better than IBDA's on three data sets., against: [ibda], count: 3, headline: false}
    - {<<: *beats, text: CBDA's fitness is significantly better than CNN-CNN's on ten., against: [cnn_cnn], count: 10, headline: false}
    - {<<: *rivalled, text: CBDA ranks ahead of BWO in subset size., measure: n_selected, where: [cbda, bwo]}
    - {<<: *rivalled, text: CBDA ranks ahead of BES in subset size., measure: n_selected, where: [cbda, bes]}
    - {text: "Among the rivals, CBDA's 15th run converges at least as fast on 17 data sets.", section: 5.3.3, kind: untestable, note: *one_run}
    - text: CBDA is more accurate than five filters on 10 of 13 data sets.
      section: "5.4"
      kind: leads
      experiment: filters
      rows: ${filter_rows}
      measure: search_accuracy
      method: cbda
      strictly: true
      count: 8
      headline: true
      note: Of these 10, the paper names 8. The filters are our own, where the paper quotes other work.
