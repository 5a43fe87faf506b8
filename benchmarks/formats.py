"""Reading time of each file format, beside the bare library call: `python -m benchmarks.formats`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import pandas as pd
from scipy.io import arff, loadmat, savemat
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from fsbench.data.user import load_table

SIZES = {"small": (200, 60), "large": (10_000, 100), "tall": (100_000, 100), "wide": (200, 20_000)}


def write_arff(frame: pd.DataFrame, path: Path) -> None:
    attributes = "".join(f"@attribute {name} numeric\n" for name in frame.columns[:-1])
    path.write_text(f"@relation r\n{attributes}@attribute class {{0,1}}\n@data\n")
    frame.to_csv(path, mode="a", header=False, index=False)


def write_matlab(frame: pd.DataFrame, path: Path) -> None:
    savemat(path, {"X": frame.iloc[:, :-1].to_numpy(), "Y": frame["class"].to_numpy()})


def write_libsvm(frame: pd.DataFrame, path: Path) -> None:
    dump_svmlight_file(frame.iloc[:, :-1].to_numpy(), frame["class"].to_numpy(), str(path), zero_based=False)


def delimited(suffix: str, **dialect: str) -> tuple[str, Callable, Callable]:
    read = partial(pd.read_csv, **dialect)
    return suffix, partial(pd.DataFrame.to_csv, index=False, **dialect), read


FORMATS: dict[str, tuple[str, Callable, Callable]] = {
    "csv": delimited(".csv"),
    "semicolons": delimited(".csv", sep=";", decimal=","),
    "gzip": (
        ".csv.gz",
        partial(pd.DataFrame.to_csv, index=False, compression={"method": "gzip", "compresslevel": 1}),
        pd.read_csv,
    ),
    "libsvm": (".svm", write_libsvm, load_svmlight_file),
    "arff": (".arff", write_arff, arff.loadarff),
    "xlsx": (".xlsx", partial(pd.DataFrame.to_excel, index=False), partial(pd.read_excel, engine="calamine")),
    "parquet": (".parquet", pd.DataFrame.to_parquet, pd.read_parquet),
    "mat": (".mat", write_matlab, loadmat),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["small", "large"])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--rounds", type=int, default=5, help="the two take turns, and the best time of each counts")
    options = parser.parse_args()
    print(f"{'format':<12}{'table':>16}{'fsbench ms':>12}{'bare ms':>10}{'ratio':>8}")
    for size in options.sizes:
        rows, columns = SIZES[size]
        rng = np.random.default_rng(0)
        frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(6)).add_prefix("f")
        frame["class"] = rng.integers(2, size=rows)
        for name in options.formats:
            if name == "xlsx" and columns >= 16_384:
                continue  # Wider than a worksheet can be.
            suffix, write, bare = FORMATS[name]
            with TemporaryDirectory() as folder:
                path = Path(folder, f"table{suffix}")
                write(frame, path)
                reads = [partial(read, str(path)) for read in (load_table, bare)]
                seconds = [[timeit(read, number=1) for read in reads] for _ in range(options.rounds)]
                ours, theirs = 1000 * np.min(seconds, axis=0)
            print(
                f"{name:<12}{f'{rows:,} × {columns:,}':>16}{ours:>12.1f}{theirs:>10.1f}{ours / theirs:>8.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
