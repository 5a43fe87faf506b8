import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon

from fsbench.planning.plan import make_plan, split_command
from fsbench.report.build import report_study

LABELS = {"auto": "auto", "mrmr": "mRMR", "forward": "Forward selection"}
TABLES = ["ames", "hitters", "oj", "sonar", "wdbc", "cells", "meats", "colon"]


@pytest.fixture
def reported(bench, no_figures):
    """Reports on made-up scores of labelled and continuous tables, less the runs that `lacks` picks."""

    def report(lacks=lambda cell: False):
        words = ["study=panels", "repeats=2", f"dataset={','.join(TABLES)}", f"optimizer={','.join(LABELS)}"]
        (study,), rng, rows = make_plan(*split_command(words), needed=()).studies, np.random.default_rng(0), []
        for cell, repeat in ((cell, repeat) for cell in study.cells for repeat in range(2) if not lacks(cell)):
            row = {"dataset": cell.dataset, "optimizer": cell.optimizer, "key": cell.key, "repeat": repeat}
            row |= {"settings": json.dumps(cell.settings), "data_checksum": cell.data_checksum, "code": cell.code}
            row |= {"metric": cell.settings["fitness"]["metric"], "n_train_rows": 80, "n_test_rows": 20, "fitness": 0.5}
            row |= {"linear_test_score": rng.random() + (cell.optimizer == "auto"), "boosting_test_score": rng.random()}
            bench.store.write(cell, row)
            rows.append(row)
        report_study(study, bench.store, bench.out)
        return pd.DataFrame(rows)

    return report


def test_a_table_counts_once_in_ranks_means_and_tests(reported, bench):
    runs = reported()
    standings = {line[0]: list(map(float, line[1:])) for line in bench.table("all_standings")[1:]}
    for place, judge in ((0, "linear"), (2, "boosting")):
        means = runs.pivot_table(f"{judge}_test_score", "dataset", "optimizer").rename(columns=LABELS)
        for label, own in standings.items():
            assert own[place] == pytest.approx(means.rank(axis=1, ascending=False)[label].mean(), abs=0.0051)
            assert own[place + 1] == pytest.approx(means[label].mean(), abs=0.000051)
        tests = bench.table(f"all_{judge}_tests")[1:]
        assert [line[2] for line in tests] == ["8", "8"]
        for first, second, *_, p, _holm in tests:
            assert float(p) == pytest.approx(wilcoxon(means[first], means[second]).pvalue, abs=0.000051)
    assert "Judged by a linear model, auto is number 1 of 3" in bench.text()


def test_a_table_on_which_a_method_lacks_a_size_is_left_out(reported, bench):
    reported(lambda cell: (cell.dataset, cell.optimizer, cell.settings["n_features_to_select"]) == ("oj", "mrmr", 3))
    assert "Left out, since not all methods have runs there: oj." in bench.text()


def test_a_third_of_the_tables_is_set_aside():
    (study,) = make_plan(*split_command(["study=panels"]), needed=()).studies
    tuning, aside = ({cell.dataset for cell in study.experiments[name]} for name in ("tuning", "aside"))
    assert (len(tuning), sorted(aside)) == (24, sorted(tuning | aside)[2::3])
    assert len(study.cells) == 35 * 7 * 3
