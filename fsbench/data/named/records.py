"""The data sets that have a record in `conf/dataset/`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from fsbench.basics.errors import DataUnavailable, InputError
from fsbench.configs import catalog
from fsbench.data.named.recipes import derive
from fsbench.data.table import Table, sorted_levels

BUNDLED = Path(__file__).parents[1] / "bundled"


def load_named(name: str, data_dir: Path | None = None, *, fetch: bool = True) -> Table:
    """The set with this id, checked against its record.

    One that is not bundled is sought in `data_dir`, and then on OpenML unless `fetch` is false.
    """
    record = catalog.load("dataset", name)
    if "checksum" not in record:
        raise InputError(f"dataset {name!r} is a test function, not a table")
    if "openml" in record or "file" in record:
        from fsbench.data.named.local_copies import load_copy  # Brings in pandas and every reader.

        return load_copy(name, record, data_dir, fetch=fetch)
    if "derived_from" in record:
        table = derive(name, load_named(record["derived_from"], data_dir, fetch=fetch))
    elif (table := _read_bundled(name)).checksum != record["checksum"]:
        raise DataUnavailable(f"the bundled file of dataset {name!r} differs from its record; install fsbench again")
    warning = record["about"].get("warning")
    return replace(table, warnings=(f"{name}: {warning}",)) if warning else table


def _read_bundled(name: str) -> Table:
    # Arrow's own conversions to NumPy import pandas, which takes longer than all else here; a tensor does not.
    with pq.ParquetFile(BUNDLED / f"{name}.parquet") as file:
        stored = file.read(use_threads=False)
    features = stored.drop_columns("class")
    labels = stored["class"].to_pylist()
    classes = sorted_levels(labels)
    return Table(
        name=name,
        X=np.array(features.to_batches()[0].to_tensor()),
        y=np.array([classes.index(label) for label in labels], dtype=np.intp),
        columns=tuple(features.column_names),
        classes=classes,
        categorical=np.zeros(features.num_columns, dtype=bool),
    )
