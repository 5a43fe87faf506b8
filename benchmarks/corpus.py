"""The whole default command, from a file to its page, on every table of a folder: the median and the five slowest.

python -m benchmarks.corpus --tables FOLDER                      # CSV and parquet files, the target in the last column
python -m benchmarks.corpus                                      # two generated tables: many levels, and many rows
python -m benchmarks.corpus --tables FOLDER --checkout CHECKOUT  # another version of fsbench
"""

import os
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmarks.options import parse
from benchmarks.processes import Usage, fsbench, usage_of
from benchmarks.timing import describe_machine


def generated(folder: Path, share: float = 1) -> list[Path]:
    """Three text columns of 500 levels on 20,000 rows, and 100,000 rows of 100 numbers. Ten numbers matter in each."""
    rng = np.random.default_rng(0)
    for name, n_rows, n_numbers, n_texts in ("levels", 20_000, 17, 3), ("tall", 100_000, 100, 0):
        frame = pd.DataFrame(rng.normal(size=(int(n_rows * share), n_numbers)).round(4)).add_prefix("x")
        signal = frame.iloc[:, :10].sum(axis=1) / 2 + rng.logistic(size=len(frame))
        for column in range(n_texts):
            codes = rng.integers(500, size=len(frame))
            frame[f"text{column}"] = [f"level {code}" for code in codes]
            signal += rng.normal(size=500)[codes]
        frame.assign(target=np.where(signal > 0, "yes", "no")).to_csv(folder / f"{name}.csv", index=False)
    return sorted(folder.glob("*.csv"))


def target_of(path: Path) -> list[str]:
    """The last column, or the last two if they are a survival time and one named `event`."""
    names = list(pd.read_csv(path, nrows=0)) if path.suffix == ".csv" else pq.read_schema(path).names
    return [f"target={len(names) - 2}", "event=event"] if names[-1] == "event" else [f"target={len(names) - 1}"]


def main() -> None:
    options = parse(
        __doc__,
        tables="a folder of tables",
        only="the names of some of them, with commas between",
        checkout="the folder of the version to time",
        words='keys for each command, such as "n_jobs=1"',
    )
    checkout = Path(options.checkout or Path(__file__).parents[1]).resolve()
    words = (options.words or "").split() + ["repeats=2"] * options.quick
    given = options.tables and sorted(Path(options.tables).resolve().iterdir())
    print(f"{describe_machine()}\n{'':<26}{'seconds':>8}{'CPU s':>8}{'MB':>7}")
    spent: dict[str, Usage] = {}
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, PYTHONPATH=str(checkout)):
        for path in given or generated(Path(folder), 0.05 if options.quick else 1):
            wanted = path.stem in options.only.split(",") if options.only else path.stem != "manifest"
            if wanted and path.suffix in (".csv", ".parquet"):
                command = fsbench(Path(path.stem), f"data={path}", *target_of(path), *words)
                usage = spent[path.stem] = usage_of(command)
                print(f"{path.stem:<26}{usage.seconds:>8.1f}{usage.cpu:>8.1f}{usage.megabytes:>7.0f}", flush=True)
    medians = (median(getattr(usage, name) for usage in spent.values()) for name in ("seconds", "cpu", "megabytes"))
    print("{:<26}{:>8.1f}{:>8.1f}{:>7.0f}".format(f"median of {len(spent)}", *medians))
    slowest = sorted(spent, key=spent.__getitem__, reverse=True)[:5]
    print("slowest:", ", ".join(f"{name} {spent[name].seconds:.1f} s" for name in slowest))


if __name__ == "__main__":
    main()
