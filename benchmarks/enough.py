"""What the default list of columns loses against all columns, on a folder of real tables, under two outside judges.

tuning: the tables on which the constants were chosen
aside:  every third table by name, which had no part in that

--tables names a folder of parquet files whose last column is the target.
"""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.judges import Case, boosted, cases_of, linear, paths_of
from benchmarks.options import parse
from fsbench import WrapperSelector

_CLEAR_LOSS = 0.03


def losses(case: Case, size: int | None) -> dict[str, float | str]:
    selector = WrapperSelector(n_features_to_select=size, random_state=case.split).fit(case.train, case.y_train)
    chosen, every = list(case.train.columns[selector.support_]), list(case.train.columns)
    lost = {judge.__name__: judge(case, every) - judge(case, chosen) for judge in (boosted, linear)}
    return {"table": case.name, "log_share": np.log(len(chosen) / len(every)), **lost}


def summary(paths: list[Path], size: int | None) -> str:
    cases = (case for path in paths for case in cases_of(path) if case.train.shape[1] > (size or 0))
    tables = pd.DataFrame([losses(case, size) for case in cases]).groupby("table").mean()
    return (
        f"{size or 'any':>4} columns, {len(tables)} tables: loses {tables.boosted.mean():.4f} under LightGBM and "
        f"{tables.linear.mean():.4f} under the linear model; over {_CLEAR_LOSS} on "
        f"{(tables.boosted > _CLEAR_LOSS).mean():.0%}; keeps {np.exp(tables.log_share.mean()):.1%} of the columns"
    )


def main() -> None:
    options = parse(__doc__, ("tuning", "aside"), tables="a folder of parquet files")
    if not options.tables:
        raise SystemExit("name a folder of tables with --tables")
    with warnings.catch_warnings(action="ignore"):
        for part in options.parts:
            paths = paths_of(Path(options.tables), part)[: 2 if options.quick else None]
            for size in (None, 3, 5, 10):
                print(f"{part:<7}{summary(paths, size)}", flush=True)


if __name__ == "__main__":
    main()
