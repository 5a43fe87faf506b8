import csv
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import PermutationMethod, rankdata, wilcoxon

from fsbench.planning.plan import make_plan, split_command


def table(tmp_path, name):
    with (tmp_path / "reports/arena/tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.usefixtures("no_figures")
def test_a_cut_down_arena_agrees_with_pandas(cli, tmp_path):
    methods = "optimizer=cbda,cgwo,gwo,random,all_features,exhaustive"
    runs = cli("study=arena dataset=sonar,spect,diabetes repeats=2 budget=120", methods).runs
    settings = pd.json_normalize(runs.settings.map(json.loads))
    main = runs[settings["protocol.second_opinions"] & (runs.dataset != "diabetes")]

    means = main.pivot_table("test_accuracy", "dataset", "optimizer").round(12)
    ranks = pd.Series(rankdata(-means, axis=1).mean(axis=0), means.columns)
    sizes = main[main.dataset == "sonar"].groupby("optimizer").n_selected.mean()
    line = next(row for row in table(tmp_path, "tuning_standings") if row["Method"] == "Random search")
    own = main[main.optimizer == "random"]
    assert line["Mean rank"] == f"{ranks['random']:.2f}"
    assert line["Size"] == f"{sizes['random'] / sizes['cbda']:.2f}×"
    assert float(line["Held-out accuracy of a forest"]) == pytest.approx(own.forest_test_accuracy.mean(), abs=1e-4)

    assert list(table(tmp_path, "budgets")[0]) == ["Method", "120 evaluations", "300 evaluations", "800 evaluations"]

    small = runs[runs.dataset == "diabetes"].pivot(index="repeat", columns="optimizer", values="best_fitness")
    hits = {row["Method"]: row["Runs at the optimum"] for row in table(tmp_path, "unseen_optimum")}
    assert (small.min(axis=1) == small.exhaustive).all()
    assert hits["Random search"] == f"{(small.random == small.exhaustive).sum()} of 2"

    wolves = runs[(runs.optimizer == "cgwo") & (settings.budget == 120) & ~settings["protocol.second_opinions"]]
    paired = wolves.assign(control=settings["chaotic_map.control"])
    paired = paired.pivot(index=["dataset", "repeat"], columns="control", values="best_fitness")
    lines = table(tmp_path, "chaos_fitness")
    assert {row["Method"] for row in lines} == {"CBDA (tent, collapsed)", "CBDA (tent)", "CGWO (singer)"}
    controls = {row["Its map against"]: row for row in lines if "CGWO" in row["Method"]}
    assert set(controls) == {"its values shuffled", "uniform numbers", "its mean", "the form without chaos"}
    shuffled, leads = controls["its values shuffled"], paired.shuffled - paired["none"]
    assert float(shuffled["Mean lead"]) == pytest.approx(leads.mean(), abs=1e-4)
    assert float(shuffled["p"]) == pytest.approx(
        wilcoxon(leads[~np.isclose(leads, 0)], method=PermutationMethod()).pvalue, abs=1e-4
    )


def test_everyone_in_the_ranking_meets_the_same_terms():
    (study,) = make_plan(*split_command(["study=arena"]), needed=()).studies
    for name, seed, datasets in (("tuning", 0, 16), ("unseen", 1, 20)):
        cells = study.experiments[name]
        assert len({cell.dataset for cell in cells}) == datasets and len(cells) == 23 * datasets
        terms = {repr([cell.settings[key] for key in ("protocol", "fitness", "classifier")]) for cell in cells}
        assert len(terms) == 1 and {(c.settings["budget"], c.settings["seed"]) for c in cells} == {(2400, seed)}


@pytest.mark.usefixtures("no_figures")
def test_an_absent_wide_table_is_named_and_skipped(cli, tmp_path):
    finished = cli("study=arena dataset=colon,vote optimizer=all_features repeats=2")
    assert set(finished.runs.dataset) == {"vote"}
    last = finished.out.splitlines()[-1]
    assert last.startswith("Missing data sets: colon.") and "colon.mat" in last and "data_dir=" in last
    assert [row["Data set"] for row in table(tmp_path, "missing")] == ["colon"]
