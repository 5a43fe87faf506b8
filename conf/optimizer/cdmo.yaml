about:
  label: CDMO
  summary: Chaotic dwarf mongoose optimization
  citation: Abdelrazek, Abd Elaziz and El-Baz, Sci. Rep. 14:701, 2024
  mark: paper
  evaluations: 3(N − 3), plus redraws
  departures: As DMO, whose program gives the foraging step, alpha weights and mound that the paper prints otherwise (optimizer.foraging, alpha_choice and mound_vector, each =printed); one chaotic value per mound move; N = 20 is our choice.
method: mongoose.DwarfMongoose
chaotic_map: singer
population: 20
iterations: 100
