"""`auto` against its targets, on the sets on which it was tuned.

held_out: rank, accuracy and size in the arena. Runs `auto` and CBDA, and ranks every method whose runs are all stored
fitness:  the best fitness scored under cbda_as_run, as a share of CBDA's
time:     CPU time against CBDA's, measured now and in turns
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from statistics import median

import pandas as pd

from benchmarks.options import parse
from benchmarks.timing import describe_machine, geometric_mean
from fsbench.analysis.stats import ranks
from fsbench.planning.plan import Plan, make_plan, split_command
from fsbench.running.run import run
from fsbench.store.cells import Cell
from fsbench.store.runs import Store

SIX = ("sonar", "ionosphere", "movement_libras", "penglung", "arrhythmia", "hillvalley")
PLANTED = ("exactly", "m_of_n")
TRUE_COLUMNS = [0, 2, 4, 6, 8, 10]
TUNING = (*SIX, *PLANTED, "exactly2", "wdbc", "congressew", "vote", "spect", "colon", "leukemia", "madelon")


class Runs:
    """Describes runs in the words of the command line."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.quick = options.quick
        given = {key: getattr(options, key) for key in ("runs_dir", "data_dir", "n_jobs")}
        self._shared = [f"{key}={value}" for key, value in given.items() if value]

    def words(self, datasets: tuple[str, ...], *words: str) -> list[str]:
        chosen = [name for name in datasets if not (self.quick and name == "madelon")]
        return ["-m", f"dataset={','.join(chosen)}", *words, *self._shared, *["repeats=2"] * self.quick]

    def plan(self, datasets: tuple[str, ...], *words: str) -> Plan:
        return make_plan(*split_command(self.words(datasets, *words)))

    def complete(self, datasets: tuple[str, ...], *words: str) -> None:
        command = [sys.executable, "-m", "fsbench", *self.words(datasets, *words)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def arena(self) -> tuple[Plan, list[Cell]]:
        """A set that cannot be had here has no cells."""
        plan = self.plan(TUNING, "study=arena")
        return plan, plan.studies[0].experiments["tuning"]


def target(name: str, figure: str, met: bool | None) -> str:
    return f"{'open' if met is None else 'met' if met else 'MISSED':<8}{name}: {figure}"


def held_out(runs: Runs) -> Iterator[str]:
    plan, cells = runs.arena()
    for cell in cells:
        if cell.optimizer == "auto":  # The arena's own runs, without its other experiments.
            repeats = [f"repeats={cell.repeats}"] * (not runs.quick)
            runs.complete(
                (cell.dataset,), "optimizer=auto,cbda", "budget=2400", "protocol.second_opinions=true", *repeats
            )
    stored = Store(plan.command.runs_folder).read(cells).runs.to_pandas()
    counts = stored.optimizer.value_counts()
    stored = stored[stored.optimizer.map(counts) == counts["auto"]]
    accuracy, size = (stored.pivot_table(name, "dataset", "optimizer") for name in ("test_accuracy", "n_selected"))
    yield (
        pd.concat({"accuracy": accuracy[["auto", "cbda"]], "size": size[["auto", "cbda"]]}, axis=1).round(3).to_string()
    )

    mean_ranks = pd.Series(ranks(-accuracy.to_numpy()).mean(axis=0), accuracy.columns).sort_values()
    figure = ", ".join(f"{name} {rank:.2f}" for name, rank in mean_ranks.items())
    if absent := sorted({cell.optimizer for cell in cells} - set(accuracy)):
        figure += f" (without {', '.join(absent)}: run study=arena)"
    leads = None if absent else mean_ranks["auto"] == mean_ranks.min()
    yield target(f"the best mean rank over {len(accuracy)} sets", figure, leads)
    gain = 100 * (accuracy.auto - accuracy.cbda).mean()
    yield target("at least 2 points above CBDA", f"{gain:+.2f}", gain >= 2)
    share = geometric_mean((size.auto / size.cbda)[stored.groupby("dataset").n_features.first() >= 30])
    yield target("at most 0.25 of CBDA's features, on sets with 30 or more", f"{share:.3f}", share <= 0.25)
    if "madelon" in accuracy.index:
        score, columns = accuracy.auto["madelon"], size.auto["madelon"]
        met = score >= 0.88 and columns <= 20
        yield target("madelon at least 0.88 with at most 20 features", f"{score:.3f} with {columns:.1f}", met)
    planted = stored[(stored.optimizer == "auto") & stored.dataset.isin(PLANTED)]
    found = sum(list(chosen) == TRUE_COLUMNS for chosen in planted.selected_index)
    yield target("the six true columns of exactly and m_of_n", f"{found} of {len(planted)} runs", found == len(planted))


def fitness(runs: Runs) -> Iterator[str]:
    means = {}
    for name, budget in (("cbda", 2400), ("auto", 2400), ("auto", 800)):
        words = f"optimizer={name}", f"budget={budget}", "protocol=cbda_as_run"
        runs.complete(SIX, *words)
        plan = runs.plan(SIX, *words)
        stored = Store(plan.command.runs_folder).read(plan.cells).runs.to_pandas()
        means[f"{name} {budget}"] = stored.groupby("dataset").best_fitness.mean()
    full, short = (means[f"auto {budget}"] / means["cbda 2400"] for budget in (2400, 800))
    yield pd.DataFrame(means | {"share 2400": full, "share 800": short}).round(4).to_string()
    yield target("at most 0.5 of CBDA's, in geometric mean", f"{geometric_mean(full):.3f}", geometric_mean(full) <= 0.5)
    for name, share in full.items():
        yield target(f"at most 0.9 on {name}", f"{share:.3f}", share <= 0.9)
    figure = f"{geometric_mean(short):.3f} in geometric mean, at most {short.max():.3f}"
    yield target("with 800 evaluations no worse than CBDA with 2,400", figure, short.max() <= 1)


def time(runs: Runs) -> Iterator[str]:
    plan, cells = runs.arena()
    by_name = {(cell.dataset, cell.optimizer): cell for cell in cells}
    ratios = []
    yield f"{describe_machine()}\n{'':<16}auto ms  CBDA ms  ratio"
    for dataset in dict.fromkeys(cell.dataset for cell in cells):
        pair = by_name[dataset, "auto"], by_name[dataset, "cbda"]
        table = plan.tables[pair[0].data_checksum]
        turns = [
            [run(cell, repeat, table)["seconds"] for cell in pair] for repeat in range(1 if dataset == "madelon" else 3)
        ]
        own, cbda = map(median, zip(*turns, strict=True))
        ratios.append(own / cbda)
        yield f"{dataset:<16}{own * 1e3:>7.0f}{cbda * 1e3:>9.0f}{own / cbda:>7.2f}"
    ratio = geometric_mean(ratios)
    yield target("at most 1.5 times CBDA's time, in geometric mean", f"{ratio:.2f}", ratio <= 1.5)


PARTS = {"held_out": held_out, "fitness": fitness, "time": time}


def main() -> None:
    keys = {key: f"as {key}= on the command line" for key in ("runs_dir", "data_dir", "n_jobs")}
    options = parse(__doc__, PARTS, **keys)
    for part in options.parts:
        print(f"\n{part}")
        for line in PARTS[part](Runs(options)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
