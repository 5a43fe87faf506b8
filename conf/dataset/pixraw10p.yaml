about:
  summary: Faces of ten people from raw pixels
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
shape: [100, 10000]
classes: 10
checksum: "05ed90b29aaf5944"
file: pixraw10P.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
