about:
  summary: The CDMO paper, on feature selection and on CEC 2022
  title: "CDMO: chaotic dwarf mongoose optimization"

tables: [wdbc, breastcancer, congressew, exactly, ionosphere, krvskp, m_of_n, sonar, spect, waveform]
small: [wdbc, breastcancer, congressew, exactly, ionosphere, m_of_n, sonar, spect]
large: [krvskp, waveform]
functions: [cec2022_f1, cec2022_f2, cec2022_f3, cec2022_f4, cec2022_f5, cec2022_f6, cec2022_f7, cec2022_f8, cec2022_f9,
  cec2022_f10, cec2022_f11, cec2022_f12]
maps: [chebyshev, circle, gauss, iterative, logistic, piecewise, sine, singer, sinusoidal, tent]

settings:
  protocol: cdmo
  fitness: unweighted
  repeats: 25
  optimizer.population: 20
  optimizer.iterations: 100

experiments:
  maps: &ten_maps {dataset: "${tables}", optimizer: cdmo, chaotic_map: "${maps}"}
  rivals: {dataset: "${tables}", optimizer: [cdmo, dmo, pso, aco, aro, hho, woa], plugin: {budget: 5100}}
  hybrids: {dataset: "${tables}", optimizer: [cdmo, bga, rths, rsgw, hsgw, eo, ssapso], plugin: {budget: 5100}}
  usual_maps: {<<: *ten_maps, dataset: "${small}", fitness: standard}
  usual_rivals: {dataset: "${tables}", optimizer: [cdmo, dmo, pso, aco, aro, hho, woa], fitness: standard}
  usual_hybrids: {dataset: "${tables}", optimizer: [cdmo, bga, rths, rsgw, hsgw, eo, ssapso], fitness: standard}
  printed: {dataset: "${small}", optimizer: cdmo, fitness: standard, optimizer.alpha_choice: printed, optimizer.foraging: printed,
    optimizer.mound_vector: printed}
  random:
    - &random {dataset: "${small}", optimizer: random, optimizer.iterations: 256, fitness: [unweighted, standard]}
    - {<<: *random, dataset: "${large}", repeats: 10}
  cec_maps:
    &cec {dataset: "${functions}", optimizer: cdmo, chaotic_map: "${maps}", repeats: 30, optimizer.population: 30, optimizer.iterations: 1000}
  cec_rivals:
    - {<<: *cec, chaotic_map: sinusoidal}
    - dataset: ${functions}
      optimizer: [aha, avoa, csa, hho, ngo, sbo, arsca, scaoa]
      repeats: 30
      optimizer.population: 30
      optimizer.iterations: 1000
      plugin: {budget: 81000}

report:
  reference: cdmo
  notes:
    - We hold no copy of this paper's tables, so no printed cell stands beside ours. It is checked by the claims of its text.
    - >-
      Every evaluation draws a new 80/20 hold-out, and no rows are kept from the search. Every accuracy is therefore a
      search score, and a run's best value is a lucky draw among thousands.
    - >-
      The printed fitness is error + |S|/d. A feature must cut the error by 1/d to pay its way, which very few do, so
      subsets are tiny and the paper's accuracies are not to be expected from it. On exactly, the six features that give
      an accuracy of 1 cost 6/13, more than the 0.31 of error that they remove, so the optimum predicts one class.
    - >-
      The paper's own numbers fit the usual weights, 0.99·error + 0.01·|S|/d, better than its eq. 10. So the
      comparisons on feature selection are run with both, and each claim is judged under each. To save time, the ten maps
      are not run with the usual weights on krvskp and waveform, and random search has 10 runs on those two.
    - >-
      Our choices: 20 agents; breastcancer as the second breast set; the customary order for maps other than 1
      (Chebyshev) and 8 (Singer); and keeping the mound move when it is no worse. DMO's own program discards that move,
      which is the only place where chaos enters.
    - >-
      A method marked as reconstructed is our reading of a description, and does not stand for the original. Our readings
      leave HSGW and RSGW near random search, so a win over them means little.
  rows: {breastew: wdbc}
  tie_digits: 4

  sections:
    - title: Data and methods
      experiment: [rivals, hybrids]
      tables:
        - {name: table02, title: Table 2, kind: datasets, folded: true}
        - {name: table03, title: Table 3, kind: methods, folded: true}
    - title: The ten maps
      experiment: maps
      tables:
        - {name: table04, title: Table 4, kind: summary, measure: search_accuracy, statistics: [mean]}
        - {name: table05, title: Table 5, kind: summary, statistics: &avg [mean, std]}
        - {name: table04_usual, title: "Table 4, usual weights", kind: summary, experiment: usual_maps, measure: search_accuracy, statistics: [mean]}
        - {name: table05_usual, title: "Table 5, usual weights", kind: summary, experiment: usual_maps, statistics: *avg, folded: true}
        - {name: maps_across, title: Maps, kind: across, folded: true, reference: &singer {chaotic_map.kind: singer}, note: &untested The paper has no tests.}
      figures:
        - {name: maps, title: Table 1 and Figure 1, kind: maps, note: The circle map with these constants is not chaotic.}
        - {name: maps_convergence, title: Figure 3, kind: mean_convergence}
    - title: Six optimizers
      text: CDMO has the Singer map. The rivals share its agents and iterations, not its number of evaluations.
      experiment: rivals
      tables:
        - {name: table06_accuracy, title: Table 6, kind: summary, measure: search_accuracy, statistics: *avg}
        - {name: table06_usual, title: "Table 6, usual weights", kind: summary, experiment: usual_rivals, measure: search_accuracy, statistics: *avg}
        - &scores {name: table06_precision, title: Table 6, kind: summary, measure: search_precision, statistics: [mean], folded: true,
            note: "Our choice: of two classes, the last in sorted order is the positive one; more classes are averaged; 0/0 is 0."}
        - {<<: *scores, name: table06_sensitivity, measure: search_sensitivity}
        - {<<: *scores, name: table06_specificity, measure: search_specificity}
        - {<<: *scores, name: table06_f_score, measure: search_f_score}
        - name: table07
          title: Table 7
          kind: summary
          headline: true
          note: >-
            A suspected error in the paper: it calls the largest fitness the best, though it minimises. Here the best is the lowest.
            Our STD divides by the number of runs less one, the paper's by the number of runs.
        - {name: table07_usual, title: "Table 7, usual weights", kind: summary, experiment: usual_rivals}
        - {name: rivals_size, title: Rivals, kind: summary, measure: n_selected, statistics: [mean], folded: true}
        - &across {name: rivals_across, title: Rivals, kind: across, folded: true, reference: cdmo, note: *untested}
        - {<<: *across, name: rivals_across_usual, title: "Rivals, usual weights", experiment: usual_rivals}
      figures:
        - {name: rivals_convergence, title: Figure 4, kind: mean_convergence}
    - title: Six more optimizers
      experiment: hybrids
      tables:
        - name: table08
          title: Table 8
          kind: summary
          measure: search_accuracy
          statistics: *avg
          note: A method that keeps more features can be the more accurate and still have the worse fitness.
        - {name: table08_usual, title: "Table 8, usual weights", kind: summary, experiment: usual_hybrids, measure: search_accuracy, statistics: *avg}
        - {name: hybrids_fitness, title: Six more optimizers, kind: summary, statistics: [mean], folded: true}
    - title: CEC 2022
      text: >-
        The fitness is the function's final value. Ten dimensions, 30 agents and 1,000 iterations are our choices. Against
        the rivals CDMO has map 9, which we take to be the sinusoidal; they do not share its number of evaluations.
      tables:
        - {name: table09, title: Table 9, kind: summary, experiment: cec_maps, statistics: *avg}
        - {name: table10, title: Table 10, kind: summary, experiment: cec_rivals, statistics: *avg}
        - {name: cec_across, title: CEC 2022, kind: across, experiment: cec_rivals, reference: cdmo, note: *untested}
        - {name: cec_methods, title: CEC 2022, kind: methods, experiment: cec_rivals, folded: true}
      figures:
        - {name: cec_ranks, title: CEC 2022, kind: critical_difference, experiment: cec_rivals}
    - title: Random search
      text: Not in the paper.
      tables:
        - {name: random, title: Printed fitness, kind: against_random, experiment: [rivals, hybrids, random], where: {fitness.error_weight: 1}}
        - {name: random_usual, title: Usual weights, kind: against_random, experiment: [usual_rivals, usual_hybrids, random], where: {fitness.error_weight: 0.99}}
    - title: The printed rules
      text: >-
        The paper's eq. 3, eq. 4 and mound vector differ from DMO's program. The tables above follow
        the program. Here CDMO has all three as printed, under the usual weights.
      tables:
        - {name: printed, title: Printed rules, kind: summary, experiment: [usual_rivals, printed], where: cdmo, statistics: *avg,
            rows: [breastcancer, breastew, congressew, exactly, ionosphere, m_of_n, sonar, spect]}

  claims:
    - text: Among the maps, Singer has the best mean fitness on 5 of 10 data sets.
      <<: &map {section: Ten chaotic maps, kind: leads, experiment: maps, method: *singer, strictly: true}
      count: 5
      under: {Printed fitness: {}, Usual weights: {experiment: usual_maps, count: 4}}
    - text: Singer has the best accuracy on a breast set and on spect.
      <<: *map
      measure: search_accuracy
      rows: [breastcancer, breastew, spect]
      count: 2
      under: &maps {Printed fitness: {}, Usual weights: {experiment: usual_maps}}
    - {<<: *map, text: Singer has the best accuracy on waveform., measure: search_accuracy, rows: [waveform],
        under: &printed {Printed fitness: {}, Usual weights: {kind: untestable}}, note: &unrun We did not run the maps with these weights there.}
    - {<<: *map, text: Map 1 (Chebyshev) has the best accuracy on krvskp., measure: search_accuracy, method: {chaotic_map.kind: chebyshev},
        rows: [krvskp], under: *printed, note: *unrun}
    - {<<: *map, text: Map 7 has the best accuracy on ionosphere., measure: search_accuracy, method: {chaotic_map.kind: sine},
        rows: [ionosphere], under: *maps, note: We take map 7 to be the sine map.}
    - text: All maps tie in accuracy on exactly and m_of_n.
      <<: &tie {section: Ten chaotic maps, kind: alike, experiment: maps, measure: search_accuracy, rows: [exactly, m_of_n]}
      under: *maps
    - {<<: *map, text: Singer converges fastest., kind: order, measure: curve_mean, order: [*singer], under: *maps,
        note: We read this as the lowest area under the convergence curve.}
    - text: Of seven optimizers, CDMO has the best accuracy on 7 of 10 data sets.
      <<: &rival
        section: Comparison
        kind: leads
        experiment: rivals
        method: cdmo
        strictly: true
        under: &both {Printed fitness: {}, Usual weights: {experiment: usual_rivals}}
      measure: search_accuracy
      count: 7
      headline: true
      note: The paper counts its ties apart, so we count none, here or below.
    - {<<: *rival, text: DMO has the best accuracy on krvskp., method: dmo, measure: search_accuracy, rows: [krvskp]}
    - {<<: *tie, text: CDMO and DMO tie in accuracy on exactly and m_of_n., section: Comparison, experiment: rivals, where: [cdmo, dmo], under: *both}
    - {<<: *rival, text: CDMO has the best precision on 7 data sets., measure: search_precision, count: 7}
    - {<<: *rival, text: CDMO has the best sensitivity on 4 data sets., measure: search_sensitivity, count: 4, note: &positive The positive class is our choice.}
    - {<<: *rival, text: CDMO has the best specificity on 7 data sets., measure: search_specificity, count: 7, note: *positive}
    - {<<: *rival, text: CDMO has the best F-score on 5 data sets., measure: search_f_score, count: 5}
    - {<<: *rival, text: CDMO has the best mean fitness on 9 data sets., count: 9}
    - {<<: *rival, text: ACO has the best mean fitness on ionosphere., method: aco, rows: [ionosphere]}
    - {<<: *rival, text: CDMO has the best single run on 5 data sets., statistic: best, count: 5}
    - {<<: *rival, text: CDMO's worst run beats the others' worst on 5 data sets., statistic: worst, count: 5}
    - {<<: *rival, text: WOA has the lowest STD of fitness on 7 data sets., method: woa, statistic: std, count: 7}
    - {text: "Against BGA, RTHS, RSGW, HSGW, EO and SSAPSO, CDMO has the best accuracy on 8 data sets.", section: Comparison, kind: leads,
        experiment: hybrids, method: cdmo, measure: search_accuracy, count: 8,
        under: {Printed fitness: {}, Usual weights: {experiment: usual_hybrids}}}
    - {text: "On CEC 2022, map 9 is the best.", section: CEC 2022, kind: order, experiment: cec_maps, order: [{chaotic_map.kind: sinusoidal}],
        note: We take map 9 to be the sinusoidal map.}
    - text: On CEC 2022, CDMO compares favourably with AHA, AVOA, CSA, HHO, NGO and SBO.
      section: CEC 2022
      kind: order
      experiment: cec_rivals
      where: [cdmo, aha, avoa, csa, hho, ngo, sbo]
      order: [cdmo]
      count: most
      headline: true
      note: We read this as a better mean rank than most of them. The dimension and the budget are our choices.
    - {text: "On CEC 2022, CDMO compares favourably with ARSCA and SCAOA.", section: CEC 2022, kind: order, experiment: cec_rivals,
        where: [cdmo, arsca, scaoa], order: [cdmo]}
    - {<<: *rival, text: "CDMO has a better fitness than PSO, ACO, ARO, HHO and WOA.", section: Conclusion, kind: order,
        where: [cdmo, pso, aco, aro, hho, woa], order: [cdmo], headline: true, note: We read this as the best mean rank.}
    - {<<: *rival, text: The Singer map significantly improves DMO's fitness., section: Conclusion, against: [dmo],
        count: most, headline: true, note: &most "The paper has no tests, so we ask for a significant lead on most data sets, or across them."}
    - {<<: *rival, text: The Singer map significantly improves DMO's accuracy., section: Conclusion, against: [dmo],
        measure: search_accuracy, count: most, note: *most}
    - text: CDMO's accuracy lies between 0.919 and 1 on all ten data sets.
      section: Abstract
      kind: within
      experiment: rivals
      where: cdmo
      measure: search_accuracy
      bounds: [0.919, 1]
      tie_digits: 3
      under: *both
      note: "A suspected error in the paper: the abstract puts the highest precision at 96.08%, though its accuracy reaches 100%."
