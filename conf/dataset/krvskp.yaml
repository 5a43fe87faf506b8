about:
  summary: Chess endgames, king and rook against king and pawn
  credit: UCI Machine Learning Repository, Chess (King-Rook vs. King-Pawn)
  source: mafese 0.1.2
shape: [3196, 36]
classes: 2
checksum: "15ca9c6ac93c01a6"
