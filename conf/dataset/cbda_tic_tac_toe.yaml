about:
  summary: tic_tac_toe as the CBDA paper appears to have used it
  credit: UCI Machine Learning Repository, Tic-Tac-Toe Endgame
  source: tic_tac_toe
  remarks: The rows are in UCI's order.
shape: [958, 9]
classes: 2
checksum: "c9ae7ae6a9873673"
derived_from: tic_tac_toe
