about:
  summary: Faces of ten people from pixels
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
shape: [130, 2400]
classes: 10
checksum: "cd5a30a00adf6bd2"
file: warpAR10P.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
