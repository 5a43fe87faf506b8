about:
  summary: Six skin diseases from clinical and tissue findings
  credit: UCI Machine Learning Repository, Dermatology
  source: OpenML 35
  remarks: Age has eight missing values.
shape: [366, 34]
classes: 6
checksum: "b786c145c40b90a1"
openml: 35
columns: [erythema, scaling, definite_borders, itching, koebner_phenomenon, polygonal_papules, follicular_papules,
  oral_mucosal_involvement, knee_and_elbow_involvement, scalp_involvement, family_history, melanin_incontinence,
  eosinophils_in_the_infiltrate, PNL_infiltrate, fibrosis_of_the_papillary_dermis, exocytosis, acanthosis, hyperkeratosis,
  parakeratosis, clubbing_of_the_rete_ridges, elongation_of_the_rete_ridges, thinning_of_the_suprapapillary_epidermis,
  spongiform_pustule, munro_microabcess, focal_hypergranulosis, disappearance_of_the_granular_layer, vacuolisation_and_damage_of_basal_layer,
  spongiosis, saw-tooth_appearance_of_retes, follicular_horn_plug, perifollicular_parakeratosis, inflammatory_monoluclear_inflitrate,
  band-like_infiltrate, Age]
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [2, 1, 3, 5, 4, 6]
