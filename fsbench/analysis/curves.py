"""How the best fitness of a run falls as the search goes on."""

import numpy as np

from fsbench.analysis.samples import Sample
from fsbench.arrays import Floats


def best_so_far(sample: Sample, clock: str, times: Floats) -> Floats:
    """Runs × times: each run's best fitness by then, NaN before its first. A finished run keeps its last."""
    curves = zip(sample.column(f"curve_{clock}"), sample.column("curve_fitness"), strict=True)
    return np.array([np.append(np.nan, values)[np.searchsorted(when, times, "right")] for when, values in curves])
