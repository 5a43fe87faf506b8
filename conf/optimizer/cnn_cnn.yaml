about:
  label: CNN-CNN
  summary: The best prefix of a ranking by a small convolutional network
  citation: Alabsi, Anbar and Rihan, Sensors 23:6507, 2023
  mark: reconstructed
  evaluations: up to 500 in all
  departures: A stand-in built from the abstract. The network and its score, the mean activation, are ours; the run's classifier replaces the second network.
method: convolution.ConvolutionRanking
