defaults:
  - dataset: sonar
  - optimizer: auto
  - chaotic_map: null  # An optimizer brings its own.
  - transfer: null  # Likewise.
  - fitness: standard
  - protocol: nested
  - classifier: knn
  - regressor: null  # For a continuous target.
  - study: null
  - _self_

repeats: 30  # To recommend columns from a large table, fewer unless it is given.
seed: 0
budget: null  # Evaluations per run. null: the optimizer's own iterations.
max_features: null
n_features_to_select: null
tolerance: 0.005  # The score that may be given up for a shorter list.
fdr: null
force: []
max_rows: null

data: null
target: null
event: null
weights: null
groups: null  # null: found in the table. none: rows are independent.
time: null  # Likewise.
drop: []
keep: []
missing: []
header_rows: null
encoding: null
transpose: false
test_data: null
predict: null  # A file of new rows.

plugin: null
reference: null
n_jobs: null  # null: all cores.
cluster: null
runs_dir: runs
reports_dir: reports
archives_dir: reports  # A study takes the runs that it lacks from the archives here. null: it runs them.
data_dir: null
