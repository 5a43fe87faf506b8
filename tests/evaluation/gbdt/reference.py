"""The rule of docs/gbdt.md in plain NumPy, for numeric columns. It shares no code with the backend."""

import numpy as np
from scipy.special import expit, softmax


def bins_of(column, train, weights, max_bins):
    """A column's one or two features, for all rows."""
    known = ~np.isnan(column[train])
    values, place = np.unique(column[train][known], return_inverse=True)
    if not len(values):
        return [np.where(np.isnan(column), 0, 1)]
    mass, room = np.bincount(place, weights[known]), max_bins - (not known.all())
    bins = np.arange(len(values))
    if len(values) > room:
        bins = (((2 * mass.cumsum() - mass) / mass.sum() + (2 * bins + 1) / len(values)) / 4 * room).astype(int)
    edges = [values[i] / 2 + values[i + 1] / 2 for i in range(len(values) - 1) if bins[i] != bins[i + 1]]
    if known.all():
        median = values[np.argmax(mass.cumsum() >= mass.sum() / 2)]
        return [np.searchsorted(edges, np.where(np.isnan(column), median, column))]
    own = np.searchsorted(edges, column)
    return [np.where(np.isnan(column), 0, own + 1), np.where(np.isnan(column), max_bins - 1, own)]


def rounded(values, weights):
    scale = 2.0 ** np.floor(np.log2(2**30 / (np.abs(values) @ weights + 1e-200)))
    return np.rint(np.rint(values * scale) * weights), scale


def leaves_of(features, rows, g, h, depth, least, l2, gains):
    """The rows of each leaf. Test rows have no gradient or hessian, so they only follow the cuts."""
    best, cut = 0, None
    for place, feature in enumerate(features if depth else []):
        g_left, h_left = (np.bincount(feature[rows], part[rows], 1).cumsum() for part in (g, h))
        g_right, h_right = g_left[-1] - g_left, h_left[-1] - h_left
        a, b = np.float32(h_left) + np.float32(l2), np.float32(h_right) + np.float32(l2)
        scores = (np.float32(g_left) ** 2 * b + np.float32(g_right) ** 2 * a) / (a * b)
        scores[(h_left < least) | (h_right < least)] = 0
        if scores.max() > best:
            best, cut = float(scores.max()), (place, scores.argmax())
    gain = best - g[rows].sum() ** 2 / (h[rows].sum() + l2)
    if gain <= best * 2**-20:
        return [rows]
    gains[cut[0]] += gain
    above = features[cut[0]][rows] > cut[1]
    return [
        leaf for part in (~above, above) for leaf in leaves_of(features, rows[part], g, h, depth - 1, least, l2, gains)
    ]


def boost(
    X,
    y,
    n_classes,
    train,
    weights,
    *,
    n_estimators,
    learning_rate,
    max_depth,
    min_samples_leaf,
    max_bins,
    l2_regularization,
):
    """All rows' values or logits, (rows, outputs), and each column's gain."""
    by_column = [bins_of(column, train, weights[train], max_bins) for column in X.T]
    features, owners = np.concatenate(by_column), np.repeat(range(X.shape[1]), [len(own) for own in by_column])
    w = np.where(np.isin(range(len(y)), train), weights, 0)
    truth = np.eye(n_classes)[y] if n_classes > 2 else y[:, None]
    mean = w @ truth / w.sum()
    scores = np.tile(mean if not n_classes else np.log(mean / (1 - mean) if n_classes == 2 else mean), (len(y), 1))
    sides = np.random.default_rng(0).permuted(np.tile(np.arange(n_classes) % 2, (n_estimators, 1)), axis=1)
    gains = np.zeros(X.shape[1])
    for side in sides:
        p = scores if not n_classes else expit(scores) if n_classes == 2 else softmax(scores, axis=1)
        inside, wanted = (p @ side, truth @ side) if n_classes > 2 else (p[:, 0], y)
        g, g_scale = rounded(inside - wanted, w)
        h, h_scale = rounded(inside * (1 - inside) if n_classes else np.ones(len(y)), w)
        least, own = max(h.sum() * min_samples_leaf / w.sum() - 1e-3, 1), np.zeros(len(features))
        steps = np.zeros_like(scores)
        for rows in leaves_of(features, np.arange(len(y)), g, h, max_depth, least, l2_regularization * h_scale, own):
            if n_classes > 2:
                steps[rows] = w[rows] @ (truth - p)[rows] / (w[rows] @ (p * (1 - p))[rows] + l2_regularization)
            else:
                steps[rows] = -g[rows].sum() / g_scale / (h[rows].sum() / h_scale + l2_regularization)
        scores = scores + np.clip(learning_rate * steps, *((-5, 5) if n_classes else (None, np.inf)))
        gains += np.bincount(owners, own) * h_scale / g_scale**2 / 2
    return scores, gains
