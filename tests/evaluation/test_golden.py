"""Stored runs are reused for as long as EVALUATION_VERSION stays the same, so a version must never change its numbers.

These digests do not say that the numbers are right; the other tests do. If one fails on purpose, raise the version
and record the new digests under it.
"""

import hashlib
import json

import numpy as np
import pytest

from fsbench.basics.seeds import generator
from fsbench.planning.plan import make_plan, split_command
from fsbench.running.run import make_trial
from fsbench.store.cells import EVALUATION_VERSION
from fsbench.store.schema import SCHEMA
from fsbench.trials.measurement import measure

DIGESTS = {
    1: {
        "protocol=nested": "af06f88ebce8",
        "protocol=all_rows": "1394279b690c",
        "protocol=cbda_as_run": "4b1ee8003fef",
        "protocol=cbda_stated": "f0dfe28afbac",
        "protocol=cdmo": "adf8685ae38d",
        "protocol=cmpa protocol.validation_fraction=0.2 classifier.k=5": "710f531c910a",
        "protocol=nbba": "7dc8171c7a2b",
        "protocol=emary": "a94dcfbc9141",
        "max_features=3": "2d47ba1e8a6e",
        "max_rows=60": "7fe5b2ab53f8",
        "fitness.metric=balanced_accuracy classifier.k=2": "c0d1836a8b62",
    }
}


def digest(words):
    plan = make_plan(*split_command(f"dataset=hepatitis optimizer=random budget=45 {words}".split()))
    (cell,), (table,) = plan.cells, plan.tables.values()
    trial = make_trial(cell, 3, table)
    problem, rng, record = trial.problem, generator("search", 0, "random", 3), []
    for tick in problem.schedule(1, 15):
        candidates = rng.random((15, problem.dim)) * np.linspace(0.4, 1, 15)[:, None]  # The first is empty.
        record.append([tick, problem.evaluate(candidates).tolist(), (candidates > 0.5).tolist()])
    first_columns = SCHEMA.names[: SCHEMA.names.index("model")]  # Columns that are added later change no number.
    measures = {name: value for name, value in measure(trial).items() if name in first_columns}
    text = json.dumps([record, problem.curve, measures], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@pytest.mark.parametrize(("words", "expected"), DIGESTS[EVALUATION_VERSION].items())
def test_this_evaluation_version_keeps_its_numbers(words, expected):
    assert digest(words) == expected
