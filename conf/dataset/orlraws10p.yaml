about:
  summary: Faces of ten people from pixels, from the ORL images
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
shape: [100, 10304]
classes: 10
checksum: "76f4e0749876f2da"
file: orlraws10P.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
