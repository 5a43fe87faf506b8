"""The table that `dataset=` names."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from fsbench.basics.errors import DataUnavailable, InputError
from fsbench.configs import catalog
from fsbench.data.named.records import load_named
from fsbench.data.table import Table


def load_dataset(name: str, data_dir: Path | None = None, *, fetch: bool = True) -> Table:
    """The set with this id, checked against its record.

    If the record names a `target`, a copy under `data_dir` is read as a user's table is: text columns are categories,
    and the target may be continuous. Any other set has the papers' form, numbers and class labels.
    """
    record = catalog.load("dataset", name)
    return _read_copy(name, record, data_dir) if "target" in record else load_named(name, data_dir, fetch=fetch)


def _read_copy(name: str, record: dict[str, Any], data_dir: Path | None) -> Table:
    from fsbench.data.readers.files import find_copies  # These bring in pandas and every reader.
    from fsbench.data.related.copies import find_copies as find_copies_of_rows
    from fsbench.data.user import load_table

    faults = []
    for path in find_copies(data_dir, [name]):
        try:
            table = load_table(path, target=record["target"], task=record["task"], infer=False)
        except InputError as fault:
            faults.append(str(fault))
            continue
        table = replace(table, groups=find_copies_of_rows(table.X, table.y))  # A benchmark is otherwise split as it is.
        if table.checksum == record["checksum"]:
            return replace(table, name=name)
        faults.append(
            "{}: it has {} rows × {} features with the checksum {}, not {} × {} with {}".format(
                path, *table.X.shape, table.checksum, *record["shape"], record["checksum"]
            )
        )
    if faults:
        raise DataUnavailable(f"dataset {name} needs a true copy in place of {faults[0]}")
    raise DataUnavailable(
        f"dataset {name} is not bundled; save it from {record['about']['source']} as {record['file']} "
        "in a folder and pass data_dir=FOLDER"
    )
