"""Compiled ROC AUC and average precision of weighted rows, which NumPy has sorted by their outputs."""

import math

from fsbench.basics.arrays import Floats, Ints


def score(
    outputs: Floats,
    orders: Ints,
    is_auc: bool,
    positive: int,
    truth: Ints,
    weights: Floats,
    totals: Floats,
    out: Floats,
) -> None:
    """For one split. `totals` has the weight of each class. Rows are taken from the top, equal ones together."""
    n_rows, two = len(truth), len(totals) == 2
    for mask in range(len(outputs)):
        total, counted = 0.0, 0
        for label in range(positive, positive + 1) if two else range(len(totals)):
            line, order = outputs[mask, 0 if two else label], orders[mask, 0 if two else label]
            hits = misses = own = other = area = 0.0
            step = 1 if two and label == 0 else -1  # The one output of two classes is about the second.
            for done in range(n_rows if totals[label] else 0):
                place = done if step > 0 else n_rows - 1 - done
                row = order[place]
                own += weights[row] * (truth[row] == label)
                other += weights[row] * (truth[row] != label)
                if own + other and (done == n_rows - 1 or line[order[place + step]] != line[row]):
                    hits, misses = hits + own, misses + other
                    area += other * (hits - own / 2) if is_auc else own * hits / (hits + misses)
                    own = other = 0.0
            if hits and misses:
                total += area / hits / (misses if is_auc else 1.0)
                counted += 1
        out[mask] = total / counted if counted else math.nan
