about:
  summary: Final boards of tic-tac-toe
  credit: UCI Machine Learning Repository, Tic-Tac-Toe Endgame
  source: mafese 0.1.2
shape: [958, 9]
classes: 2
checksum: "a19ae634d42ee4d1"
