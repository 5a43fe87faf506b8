about:
  label: DMO
  summary: Dwarf mongoose optimization
  citation: Agushaka, Ezugwu and Abualigah, Comput. Methods Appl. Mech. Eng. 391, 2022
  mark: checked
  evaluations: 3(N − 3), plus redraws
  departures: The mound move is scored and kept if no worse; the authors' program discards it (optimizer.mound=discard) and freezes CF.
method: mongoose.DwarfMongoose
population: 20
iterations: 100
