"""The search that compares every pair of rows. docs/evaluator.md explains the method; its terms are these.

- A *query* is one test row of one split.
- A *level* is a value rounded to a grid of whole numbers.
- A *key* is a cheap integer approximation of the distance between two rows, computed from their levels.
- The *margin* is the most by which rounding can put two keys in the wrong order. Rows whose keys are closer than that
  are *doubtful*, and only those need their float64 distances.
"""
