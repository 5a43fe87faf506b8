"""The benchmarks compare like with like. Nothing here is timed."""

import numpy as np

from benchmarks.search import Refits, search
from benchmarks.selector import time_fit
from fsbench import KnnEvaluator


def test_refits_and_the_evaluator_make_the_same_search():
    theirs, refits = search(Refits, 30, cache=False)
    ours, _ = search(KnnEvaluator, 30, cache=True)
    assert (ours.subset, ours.evaluations) == (theirs.subset, 30)
    assert len(refits.seen) > 24


def test_cache_hits_are_not_counted_as_work():
    X = np.random.default_rng(0).random((40, 3))
    timing = time_fit("three columns", X, np.arange(40) % 2, optimizer="random", budget=200)
    assert (timing.scored, timing.columns) == (7, 12 / 7)
