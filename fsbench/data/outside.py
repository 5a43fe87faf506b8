"""An outside table on which to test the columns chosen from the user's own."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Array, Ints
from fsbench.basics.errors import InputError, located
from fsbench.data.cleaning.targets import encode_survival, encode_weights
from fsbench.data.readers.sheet import cited, listed
from fsbench.data.reading import NewRows, Reading, as_codes
from fsbench.data.related.copies import find_copies, row_hashes
from fsbench.data.table import Table


def with_test_data(table: Table, source: object, columns: Sequence[str] | None = None) -> tuple[Table, Ints]:
    """Append an outside table's rows, read as the table's own were.

    Parameters
    ----------
    table : Table
        As `load_table` returned it.
    source : str, path or data frame
    columns : sequence of str, optional
        The features that it must have beside the target; by default all.

    Returns
    -------
    both : Table
        Its `notes` and `warnings` are about the outside rows alone, and `absent` names the features that they lack.
    rows : ndarray of int
        The outside rows' numbers in it, for `Protocol.lay_out(held_out=...)`.
    """
    reading = table.reading
    assert isinstance(reading, Reading)
    with located(source if isinstance(source, str | os.PathLike) else "the test data"):
        new = NewRows(reading, source, [*reading.outcome, *(table.columns if columns is None else columns)])
        both = _appended(table, reading, new)
    return both, np.arange(len(table.y), len(both.y))


def _appended(table: Table, reading: Reading, new: NewRows) -> Table:
    notes, rows = list(new.sheet.notes), new.sheet.rows
    labelled = ~np.any([new.columns.missing(new.places[name]) for name in reading.outcome], axis=0)
    if reading.codes.get(table.target_name):
        labelled &= ~np.isnan(new.matrix([table.target_name])[:, 0])
    if not labelled.any():
        raise InputError(f"it has no row with a value in {table.target_name!r}")
    if not labelled.all():
        notes.append(f"left out test {cited('row', rows[~labelled].tolist())}: no label in {table.target_name!r}")
    weights = np.full(len(rows), 1.0 if table.weights is None else table.weights.mean())
    if reading.weights in new.places:
        weights = encode_weights(reading.weights, new.matrix([reading.weights])[:, 0], rows, labelled)
    new.columns.choose_rows(chosen := labelled & (weights > 0))

    present = np.array([name in new.places for name in table.columns])
    X = np.full((chosen.sum(), len(present)), np.nan)
    X[:, present] = new.matrix([name for name in table.columns if name in new.places])
    for name, unseen in new.unseen.items():
        if unseen:
            notes.append(f"column {name!r} of the test data has {listed(unseen)}, which the training rows lack")
    added = np.arange(len(X))
    both = replace(
        table,
        X=np.concatenate([table.X, X]),
        y=np.concatenate([table.y, _target(table, reading, new)]),
        weights=None if table.weights is None else np.concatenate([table.weights, weights[chosen]]),
        groups=None if table.groups is None else np.concatenate([table.groups, table.groups.max() + 1 + added]),
        time=None if table.time is None else np.concatenate([table.time, np.full(len(X), table.time.max() + 1)]),
        source_rows=None,
        absent=tuple(name for name in table.columns if name not in new.places),
        notes=tuple(notes),
    )
    return replace(both, warnings=tuple(_overlaps(both, len(table.y), np.flatnonzero(present), new)))


def _target(table: Table, reading: Reading, new: NewRows) -> Array:
    def codes(name: str, levels: tuple[str, ...], what: str) -> Ints:
        found, unseen = as_codes(new.columns.labels(new.places[name]), levels)
        if unseen:  # The training rows may have been read as numbers, such as 1,5 or 10%.
            with suppress(InputError):
                found, unseen = as_codes(new.columns.read([new.places[name]])[new.places[name]], levels)
        if unseen:
            raise InputError(
                f"target {name!r} has {listed(unseen)}, but the training rows' {what} are {listed(levels)}"
            )
        return found.astype(np.intp)

    if table.classes:
        return codes(table.target_name, table.classes, "classes")
    values = new.matrix([table.target_name])[:, 0]
    if not reading.events:
        return values
    # Training rows that all had the event have shown no value for the others.
    meanings = {"0": False, "false": False} | dict(reading.events) if all(reading.events.values()) else reading.events
    events = np.array([*meanings.values()])[codes(reading.outcome[1], tuple(meanings), "values")]
    return encode_survival(table.target_name, values, events, new.columns.rows)


def _overlaps(both: Table, n: int, present: Ints, new: NewRows) -> Iterator[str]:
    """How the outside rows, which follow the first `n`, fail to be new."""
    of_all = f"of the {len(both.y) - n:,} test rows"
    hashes = row_hashes(both.X, present)
    copied = np.isin(hashes[n:], hashes[:n])
    if copied.any() and find_copies(both.X[:, present], both.target.plain) is not None:
        yield f"{copied.sum():,} {of_all} are copies of training rows, so their score flatters"
    for name, known in both.group_labels.items():
        if name in new.places and (shared := sum(map(known.__contains__, new.columns.identities(new.places[name])))):
            yield f"{shared:,} {of_all} share their {name!r} with training rows, so their score may flatter"
