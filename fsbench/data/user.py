"""The user's own table: which column is the label, and which rows and columns take part."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from fsbench.arrays import Array, Ints
from fsbench.data.cleaning.column_types import Columns
from fsbench.data.cleaning.screening import perfect_predictors, why_identifier
from fsbench.data.frames import encode_features, encode_levels
from fsbench.data.named.local_copies import openml_sheet
from fsbench.data.readers.files import read_sheets
from fsbench.data.readers.header import Header
from fsbench.data.readers.sheet import Sheet, cited, listed
from fsbench.data.table import Table
from fsbench.errors import InputError, located

MIN_ROWS = 10
_EMPTY = "no values"


def load_table(
    source: str,
    *,
    target: str | None = None,
    groups: str | None = None,
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    data_dir: Path | None = None,
) -> Table:
    """Reads a file, one sheet of a workbook (`book.xlsx#Sheet`) or `openml:ID`.

    Columns are given by name in any letter case, or else by position from 0.

    Args:
        target: The labels. By default the one column named class, label, target or y.
        groups: Rows that share a value in this column stay on one side of every split.
        drop: Columns to leave out, beside identifiers and dates.
        keep: Columns to take as they are written, whatever they look like.
        data_dir: Searched for a copy of an OpenML set before the network is tried.
    """
    with located(source):
        if source.lower().startswith("openml:"):
            if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*", source[len("openml:") :])):
                raise InputError("an OpenML set is named by its number, as in openml:61")
            name, sheet = f"openml_{int(match[1])}", openml_sheet(int(match[1]), data_dir)
        else:
            path, title = _locate(source)
            name = f"{path.stem}_{title}" if title else path.stem
            sheet = _choose_sheet(read_sheets(path), title, target)
        table = _build(name, sheet, target, groups, drop, keep)
    del sheet
    pa.default_memory_pool().release_unused()  # Arrow would hold on to the text's memory, twice the table's.
    return table


def _locate(source: str) -> tuple[Path, str | None]:
    try:
        path = Path(source).expanduser()
        if path.is_file():
            return path, None
        book = re.fullmatch(r"(.+\.xls[xm])#(.+)", str(path), re.IGNORECASE)
        if book and Path(book[1]).is_file():
            return Path(book[1]), book[2]
        if path.exists():
            raise InputError("it is not a file; name one file")
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    except (OSError, RuntimeError) as error:
        raise InputError(f"it cannot be opened ({error})") from error
    nearest = get_close_matches(path.name, beside, n=1, cutoff=0.8)
    raise InputError("no such file" + (f"; did you mean {nearest[0]!r}?" if nearest else ""))


def _choose_sheet(sheets: list[Sheet], title: str | None, target: str | None) -> Sheet:
    titles = listed(sheet.title for sheet in sheets)
    if title is not None:
        for sheet in sheets:
            if sheet.title.casefold() == title.casefold():
                return sheet
        raise InputError(f"it has no sheet {title!r} with a table; there is {titles}")
    if len(sheets) == 1:
        return sheets[0]
    fitting = []
    for sheet in sheets:
        with suppress(InputError):
            Header(sheet).find_target(target)
            fitting += [sheet] * (len(sheet.rows) >= MIN_ROWS)
    if len(fitting) != 1:
        raise InputError(
            f"{'several' if fitting else 'none'} of its sheets ({titles}) have rows and the target column; "
            f"name one, as in FILE.xlsx#{(fitting or sheets)[0].title}"
        )
    fitting[0].notes.insert(0, f"read sheet {fitting[0].title!r}, the only table with the target column")
    return fitting[0]


def _build(
    name: str, sheet: Sheet, target: str | None, groups: str | None, drop: Sequence[str], keep: Sequence[str]
) -> Table:
    header = Header(sheet)
    names = header.names
    label = header.find_target(target)
    group = None if groups is None else header.find("groups", groups)
    dropped = {header.find("drop", column) for column in drop}
    kept = {header.find("keep", column) for column in keep}
    for clash, settings in (
        ({label} & {group}, "target and groups"),
        ({label} & dropped, "target and drop"),
        (kept & dropped, "keep and drop"),
    ):
        if clash:
            raise InputError(f"column {names[min(clash)]!r} is named by both {settings}")

    notes = list(sheet.notes)
    columns = Columns(sheet, names, as_written=kept)
    unlabelled = columns.gaps(label)
    if unlabelled.any():
        notes.append(f"left out {cited('row', sheet.rows[unlabelled].tolist())}: no label in {names[label]!r}")
    columns.choose_rows(~unlabelled)
    if len(columns.rows) < MIN_ROWS:
        raise InputError(
            f"it has {len(columns.rows)} rows with a label in {names[label]!r}; at least {MIN_ROWS} are needed"
        )

    candidates = [j for j in header.positions if j not in (label, group) and j not in dropped]
    declared = [j for j in candidates if names[j] in sheet.identifiers and j not in kept]
    values = columns.read([label, *(j for j in candidates if j not in declared)])
    y, classes = _classes(names[label], values.pop(label), vouched=label in kept)
    left_out = _unfit(values, header, columns.dates, kept) | ({"marked as no feature": declared} if declared else {})
    unused = {j for positions in left_out.values() for j in positions}
    features = {names[j]: column for j, column in values.items() if j not in unused}
    reasons = [f"left out {cited('column', [names[j] for j in found])}: {why}" for why, found in left_out.items()]
    if not features:
        raise InputError("; ".join([f"no column is left to select from beside {names[label]!r}", *reasons]))
    X, categorical = encode_features(pd.DataFrame(features, index=columns.rows, copy=False))

    if dropped:
        notes.append(f"left out {cited('column', [names[j] for j in sorted(dropped)])}: named in drop=")
    notes += [reason + ("" if reason.endswith(_EMPTY) else "; keep= brings a column back") for reason in reasons]
    notes += columns.notes
    feature_names = tuple(features)
    if perfect := [feature_names[j] for j in perfect_predictors(X, y, categorical)]:
        notes.append(
            f"{cited('column', perfect)} alone predict{'s' * (len(perfect) == 1)} {names[label]!r} perfectly; "
            "use drop= if that is known only after the label"
        )
    return Table(
        name=name,
        X=X,
        y=y,
        columns=feature_names,
        classes=classes,
        categorical=categorical,
        target=names[label],
        groups=None if group is None else _groups(columns, group, names[group]),
        notes=tuple(notes),
    )


def _unfit(values: dict[int, Array], header: Header, dates: list[int], kept: set[int]) -> dict[str, list[int]]:
    """The columns to leave out, by reason."""
    unfit = defaultdict(list)
    for position, column in values.items():
        if pd.isna(column[0]) and pd.isna(column).all():
            unfit[_EMPTY].append(position)
        elif position in kept:
            continue
        elif position in dates:
            unfit["dates"].append(position)
        elif why := why_identifier(header.written.get(position), column, leading=position == header.positions[0]):
            unfit[why].append(position)
    return dict(unfit)


def _classes(name: str, labels: Array, *, vouched: bool) -> tuple[Ints, tuple[str, ...]]:
    y, classes = encode_levels(labels)
    count = len(classes)
    if count < 2:
        raise InputError(f"target {name!r} has only the class {listed(classes)}; at least two are needed")
    if labels.dtype.kind == "f" and not vouched:
        if np.isinf(labels).any():
            raise InputError(f"target {name!r} holds an infinite value; mend it or leave the cell empty")
        whole = not (labels % 1).any()
        numbered = labels.min() in (0, 1) and np.ptp(labels) == count - 1 and np.bincount(y).min() > 1
        if 2 * count > len(y) or (count > 20 and not numbered if whole else count > 10):
            raise InputError(
                f"target {name!r} looks continuous, with {count} different numbers in {len(y)} rows; "
                "cut it into classes, or name it in keep= if these are classes"
            )
    if 2 * count > len(y):
        raise InputError(f"target {name!r} has {count} classes in {len(y)} rows, too few rows of each to learn from")
    return y, classes


def _groups(columns: Columns, position: int, name: str) -> Ints:
    if (gaps := columns.gaps(position)).any():
        raise InputError(f"column {name!r}, row {columns.rows[gaps.argmax()]}: no group; give every row one")
    codes, levels = encode_levels(columns.identities(position))
    if len(levels) < 2:
        raise InputError(f"groups column {name!r} holds one group, so no rows could be held out")
    return codes
