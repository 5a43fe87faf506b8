about:
  summary: Nine types of lymphoma sample from gene expression
  credit: The scikit-feature collection (Li et al. 2018)
  source: the scikit-feature collection
  remarks: Discretised to three levels.
shape: [96, 4026]
classes: 9
checksum: "0fd3dc195c89a44d"
file: lymphoma.mat
# In the order of first occurrence, which identifies them in a copy that spells them otherwise.
labels: [1, 8, 9, 2, 5, 6, 3, 7, 4]
