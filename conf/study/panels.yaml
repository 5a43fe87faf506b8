about:
  summary: The default selection against six usual methods at 3, 5 and 10 columns, judged by a linear and a boosted model
  title: Panels of equal size

# Of the 35 tables in alphabetical order, every third was set aside before `auto` was tuned.
tuning: [ad_data, ames, attrition, car_prices, chem_proc_yield, college, credit_data, deliveries, hillvalley, hitters,
  krvskp, lending_club, lymphoma, madelon, mlc_churn, movement_libras, oj, penglung, sonar, spect,
  tissue_gene_expression, wa_churn, waveform, wdbc]
aside: [arrhythmia, cells, colon, hepatic_injury_qsar, ionosphere, leukemia, meats, nci9, permeability_qsar,
  stackoverflow, warpar10p]
sizes: [3, 5, 10]

settings:
  protocol: nested
  protocol.scale: robust
  protocol.second_opinions: true
  fitness.metric: auto
  max_rows: 2000
  repeats: 6

experiments:
  tuning:
    - &ours
      dataset: ${tuning}
      n_features_to_select: ${sizes}
      optimizer: auto
      classifier: auto
      regressor: auto
      plugin: true
    # Only forward selection consults this model. Columns in [0, 1] have a variance near 1/20, so these penalties
    # are about those of the linear judge, which standardises them.
    - &rivals
      dataset: ${tuning}
      n_features_to_select: ${sizes}
      optimizer: [lasso_path, forest_importance, forward, boosted_rfe, abess]
      classifier: logistic
      classifier.C: 20
      regressor: ridge
      regressor.alpha: 0.05
    - &mrmr {<<: *rivals, optimizer: mrmr, optimizer.depth: 10}
  aside:
    - {<<: *ours, dataset: "${aside}"}
    - {<<: *rivals, dataset: "${aside}"}
    - {<<: *mrmr, dataset: "${aside}"}

report:
  reference: auto
  notes:
    - >-
      Each method picks exactly 3, 5 and 10 columns from the same 80% of a table's rows, or from the same 2,000 of them.
      Two judges are then fitted on those columns and tested on the other 20%: logistic or ridge regression, and 100
      boosted trees. The score is ROC AUC for class labels and R² for a continuous target; the means count both alike.
    - >-
      Our entry, auto, is the default selection for a user's own table, and is not told of the judges. It was tuned on
      24 of the 35 tables, so its place there flatters it. It met the other 11 after it was frozen.
    - >-
      Two rivals share a judge's model: forward selection cross-validates the linear one, and Boosted RFE grows the
      same kind of trees as the other.
  sections:
    - title: All tables
      experiment: [tuning, aside]
      tables:
        - {name: all_standings, title: All tables, kind: panel_standings, across: &per_table [n_features_to_select, classifier, regressor, fitness]}
        - {name: all_linear_tests, title: All tables, kind: panel_across, <<: &linear {measure: linear_test_score, across: *per_table}, reference: auto}
        - {name: all_boosting_tests, title: All tables, kind: panel_across, <<: &boosting {measure: boosting_test_score, across: *per_table}, reference: auto}
      figures:
        - {name: linear_ranks, title: All tables, kind: panel_critical_difference, <<: *linear}
        - {name: boosting_ranks, title: All tables, kind: panel_critical_difference, <<: *boosting}
    - title: The tables set aside
      experiment: aside
      tables:
        - {name: aside_standings, title: Tables set aside, kind: panel_standings, across: *per_table}
        - {name: aside_linear_tests, title: Tables set aside, kind: panel_across, <<: *linear, reference: auto, folded: true}
        - {name: aside_boosting_tests, title: Tables set aside, kind: panel_across, <<: *boosting, reference: auto, folded: true}
        - {name: aside_linear, title: Tables set aside, kind: panel_summary, <<: *linear, statistics: [mean], folded: true}
        - {name: aside_boosting, title: Tables set aside, kind: panel_summary, <<: *boosting, statistics: [mean], folded: true}
    - title: The tuning tables
      experiment: tuning
      tables:
        - {name: tuning_standings, title: Tuning tables, kind: panel_standings, across: *per_table}
        - {name: tuning_linear_tests, title: Tuning tables, kind: panel_across, <<: *linear, reference: auto, folded: true}
        - {name: tuning_boosting_tests, title: Tuning tables, kind: panel_across, <<: *boosting, reference: auto, folded: true}
        - {name: tuning_linear, title: Tuning tables, kind: panel_summary, <<: *linear, statistics: [mean], folded: true}
        - {name: tuning_boosting, title: Tuning tables, kind: panel_summary, <<: *boosting, statistics: [mean], folded: true}
    - title: Size by size
      experiment: [tuning, aside]
      tables:
        - {name: size_3, title: Three columns, kind: panel_standings, where: {n_features_to_select: 3}, across: *per_table, folded: true}
        - {name: size_5, title: Five columns, kind: panel_standings, where: {n_features_to_select: 5}, across: *per_table, folded: true}
        - {name: size_10, title: Ten columns, kind: panel_standings, where: {n_features_to_select: 10}, across: *per_table, folded: true}
    - title: Methods and tables
      experiment: [tuning, aside]
      tables:
        - name: methods
          kind: panel_methods
          across: *per_table
          folded: true
          note: Forward selection minimises the log loss of logistic regression (C = 20), or ridge's squared error (α = 0.05).
        - {name: datasets, kind: datasets, across: *per_table, folded: true}
