"""Held-out F1, precision, recall and ROC AUC for runs that were stored without them.

A run's subset is stored and its split follows from its seed, so no search is repeated.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from fsbench.data.table import Table
from fsbench.store.cells import Cell, runs_of
from fsbench.store.runs import Store, run_ids

Run = tuple[Cell, int]


def unscored(cells: Sequence[Cell], store: Store) -> list[list[Run]]:
    """The stored runs that held out rows with class labels and lack those scores, in a list for each table."""
    cells = [cell for cell in cells if cell.settings["classifier"] and cell.settings["protocol"]["test_fraction"]]
    runs, wanted = store.read(cells, ["test_accuracy", "test_f1"]).runs, runs_of(cells)
    by_table = defaultdict(list)
    for run, accuracy, f1 in zip(run_ids(runs), runs["test_accuracy"], runs["test_f1"], strict=True):
        if accuracy.is_valid and not f1.is_valid:
            by_table[wanted[run].data_checksum].append((wanted[run], run[1]))
    return list(by_table.values())


def rescore(runs: list[Run], table: Table, store: Store) -> None:
    """Score the subsets of these runs on `table`, and keep the scores in the store."""
    from fsbench.running.run import make_trial
    from fsbench.trials.measurement import class_scores

    stored = store.read({cell for cell, _ in runs}, ["selected_index"]).runs
    subsets = dict(zip(run_ids(stored), stored["selected_index"].to_numpy(), strict=True))
    alike = defaultdict(list)  # All methods meet the same split and model.
    for cell, repeat in runs:
        terms = cell.settings | dict.fromkeys(["optimizer", "chaotic_map", "transfer", "budget"])
        alike[json.dumps(terms, sort_keys=True), repeat].append(cell)
    scores: dict[tuple[str, int], Any] = {}
    for (_, repeat), cells in alike.items():
        trial = make_trial(cells[0], repeat, table)
        for cell in cells:
            mask = np.isin(np.arange(len(table.columns)), subsets[cell.key, repeat])
            scores[cell.key, repeat] = class_scores(trial, mask)
    store.add_scores(scores)
