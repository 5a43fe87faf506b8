"""Finds the columns that mark repeated subjects, such as a patient with several visits."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.data.cleaning.identifiers import has_identifier_name
from fsbench.data.cleaning.ranks import ranks
from fsbench.data.table import Table

FEWEST_UNITS = 8  # Fewer could not fill a test set and five folds.
_MANY_GROUPS = 20
_SMALL_GROUP = 20
# The intraclass correlations from which rows count as far more alike than chance. Neighbourhoods stay below both.
_ALIKE_TARGET, _ALIKE_FEATURES = 0.7, 0.5
_ALIKE_SERIES = 0.2  # A model that recognises a series can repeat its past target, so less is enough.
_FALSE_ALARMS = 1e-3  # For a whole table.
_MOST_ROWS, _MOST_COLUMNS = 2000, 40
_SUBJECT = re.compile(
    r"(.*[\W_])?(patient|subject|subj|participant|respondent|person|individual|donor|animal|mouse|speaker|customer"
    r"|client|user|student|employee|household|mrn)([\W_]?(id|no|nr|code|key|name|ref)\.?)?|[uv]?subjid|p(a?t)?id"
    r"|(patient|subject|participant|customer|account)[\W_]?(num|number)",
    re.IGNORECASE,
)
# Places and grades say something about a new row too, however alike their rows are.
_KIND = re.compile(
    r"(?<![a-z])(neighbou?rhood|district|borough|suburb|city|town|county|state|province|region|country|zip(code)?"
    r"|post(al_?)?code|(sub)?grade|(sub)?category|type|brand|occupation|industry)(?![a-z])",
    re.IGNORECASE,
)


class Candidate(NamedTuple):
    """A column that may mark subjects: its numbers or category codes, and its place if it is a feature."""

    name: str
    values: Floats
    categorical: bool
    position: int | None = None


def is_named(name: str) -> bool:
    return has_identifier_name(name) or _names_a_subject(name)


def _names_a_subject(name: str) -> bool:
    """Such as `patient` or `study_subject_no`, but not `visits_per_patient`."""
    match = _SUBJECT.fullmatch(name)
    return match is not None and (match[1] is None or match[3] is not None)


def candidates(table: Table, others: Sequence[Candidate]) -> list[Candidate]:
    """The columns of categories or whole numbers: `others`, which are no features, and those of the table."""
    first = table.X[:200]
    whole = np.flatnonzero(((first == np.rint(first)) | np.isnan(first)).all(axis=0)).tolist()
    # In a wide table of counts, a column of codes has a telling name or stands near an edge.
    edges = {*whole[: _MOST_COLUMNS // 2], *whole[-_MOST_COLUMNS // 2 :]}
    chosen = [j for j in whole if j in edges or table.categorical[j] or is_named(table.columns[j])]
    return [*others, *(Candidate(table.columns[j], table.X[:, j], bool(table.categorical[j]), j) for j in chosen)]


def find_subjects(
    table: Table, columns: Sequence[Candidate], copies: Ints | None, series: Collection[str]
) -> Iterator[tuple[Candidate, Ints]]:
    """Each column that marks subjects, the surest first, with a code for each row's subject.

    It makes many small groups, and either is named as an identifier or has groups whose rows are far more alike than
    chance. Large groups must be alike in both target and features, unless their name says "patient" or the like, or
    they are among `series`: the columns whose values are followed through time.
    """
    sized = []
    for column in columns:
        ordered = np.sort(column.values)
        ordered = ordered[: np.searchsorted(ordered, np.nan)]
        sizes = np.diff(np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]])))
        if len(sizes) >= FEWEST_UNITS and 1 < sizes.max() <= len(table.y) / 4:
            sized.append((column, ordered, sizes))
    likeness = _Likeness(table, tests=2 * len(sized))
    explained = copies  # The units whose rows are known to be alike.
    for column, ordered, sizes in sorted(sized, key=lambda c: (not is_named(c[0].name), -len(c[2]))):
        if not _marks_subjects(
            column, sizes, column.name in series, partial(likeness.within, column, ordered, explained)
        ):
            continue
        codes = np.unique(column.values, return_inverse=True, equal_nan=False)[1]
        if explained is copies:
            explained = codes
        yield column, codes


def _marks_subjects(
    column: Candidate, sizes: Ints, followed: bool, alike: Callable[[float], tuple[bool, bool]]
) -> bool:
    """`sizes` are those of its groups. `alike` tests the target, for a given correlation, and the features."""
    many, small, named = len(sizes) >= _MANY_GROUPS, np.median(sizes) <= _SMALL_GROUP, is_named(column.name)
    if _names_a_subject(column.name):
        return many or any(alike(_ALIKE_TARGET))
    if named and many and small:
        return True
    if followed:
        target, features = alike(_ALIKE_SERIES)
        return target and (many or features or alike(_ALIKE_TARGET)[0])
    if not many or 2 * sizes[sizes > 1].sum() < sizes.sum():
        return False
    if not named and _KIND.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column.name)):
        return False
    if small or named:
        return any(alike(_ALIKE_TARGET))
    return column.categorical and all(alike(_ALIKE_TARGET))


def looks_like_code(column: Candidate) -> bool:
    """Whether the column says nothing but who the subject is. A subject's income marks it too, yet is a feature."""
    if column.categorical or is_named(column.name):
        return True
    values = np.unique(column.values[~np.isnan(column.values)])
    return bool(np.ptp(values) < 1.2 * len(values) or len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}") > 3)


class _Likeness:
    """Compares pairs of rows from one group with pairs drawn at random, in the target and in the features."""

    def __init__(self, table: Table, tests: int) -> None:
        self._table = table
        self._critical = np.sqrt(2 * np.log(max(tests, 1) / _FALSE_ALARMS))  # Bonferroni, with a normal tail bound.
        self._columns = np.arange(0, table.X.shape[1], 1 + table.X.shape[1] // _MOST_COLUMNS)

    def within(self, column: Candidate, ordered: Floats, explained: Ints | None, needed: float) -> tuple[bool, bool]:
        """Whether rows that share a value are far more alike than chance: in the target, and in the other features."""
        rng = np.random.default_rng(0)
        last = min(len(ordered) - 1, max(_MOST_ROWS, 2 * _MANY_GROUPS * len(ordered) // len(np.unique(ordered))))
        rows = rng.permutation(np.flatnonzero(column.values <= ordered[last]))[: 2 * _MOST_ROWS]
        level = np.unique(column.values[rows], return_inverse=True)[1]
        if explained is not None:  # Visits of one patient share an age, which does not make age a subject.
            once = np.sort(np.unique(explained[rows] * len(rows) + level, return_index=True)[1])
            rows, level = rows[once], level[once]
        order = np.argsort(level, kind="stable")
        rows, same = rows[order], np.diff(level[order]) == 0
        if not same.any() or same.all():
            return False, False
        # Steps from one value to the next, beside a value that repeats.
        steps = ~same & (np.append(same[1:], False) | np.append(False, same[:-1]))
        strangers = rng.integers(len(self._table.y), size=min(2 * len(self._table.y), _MOST_ROWS))
        measured = not column.categorical and not is_named(column.name)

        def alike(near: Floats, far: Floats, needed: float) -> bool:
            inside, chance = near[same].mean(), far.mean()
            # Rows of the same age are alike too, but so are those a year apart. Codes next to each other are unrelated.
            if measured and near[steps].mean() < max(chance / 2, inside / (1 - needed)):
                return False
            return bool(
                inside < (1 - needed) * chance and (chance - inside) * np.sqrt(same.sum()) > self._critical * far.std()
            )

        others = self._columns != column.position
        return (
            alike(self._target_steps(rows), self._target_steps(strangers), needed),
            alike(self._feature_steps(rows, others), self._feature_steps(strangers, others), _ALIKE_FEATURES),
        )

    @cached_property
    def _target(self) -> Floats:
        return self._table.y if self._table.classes else ranks(self._table.y)

    @cached_property
    def _spread(self) -> tuple[Floats, Floats, Floats]:
        """Each column's 2nd and 98th percentiles, and the standard deviation of its values cut to those."""
        sample = self._table.X[:: 1 + len(self._target) // _MOST_ROWS, self._columns]
        sample = np.sort(sample, axis=0)
        known = np.maximum((~np.isnan(sample)).sum(axis=0), 1)
        low, high = np.nan_to_num(np.take_along_axis(sample, np.array([known // 50, known - 1 - known // 50]), axis=0))
        cut = np.clip(sample, low, high)
        deviation = np.sqrt(np.nansum((cut - np.nansum(cut, axis=0) / known) ** 2, axis=0) / known)
        return low, high, np.where(deviation > 0, deviation, 1)

    def _target_steps(self, rows: Ints) -> Floats:
        """The distance from each of these rows to the next."""
        steps = np.diff(self._target[rows])
        return (steps != 0).astype(float) if self._table.classes else steps**2

    def _feature_steps(self, rows: Ints, used: Bools) -> Floats:
        low, high, deviation = self._spread
        values = self._table.X[np.ix_(rows, self._columns)]
        numeric = (np.diff(np.clip(values, low, high), axis=0) / deviation) ** 2 / 2
        steps = np.where(self._table.categorical[self._columns], np.abs(np.diff(values, axis=0)) > 0, numeric)
        return np.nansum(steps[:, used], axis=1)
