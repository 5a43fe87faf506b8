"""Which rows guide the search, and which are held out to judge it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsbench.arrays import Bools, Floats, Ints, Split
from fsbench.data.table import Table
from fsbench.errors import InputError
from fsbench.evaluation import preprocess
from fsbench.evaluation.splits import Splitter, fixed_shuffles, share, shuffled
from fsbench.evaluation.subsets import Rows
from fsbench.seeds import generator
from fsbench.settings import Settings, setting


@dataclass(frozen=True, eq=False)
class Layout:
    """One run's rows: filled, scaled, shuffled, and arranged with the search's rows first and the test rows last.

    Attributes:
        splits: What guides the search, within the first `n_search` rows; none if every evaluation draws its own.
        final: The rows that the final classifier is fitted and tested on, or None without test rows.
    """

    X: Floats
    y: Ints
    categorical: Bools
    groups: Ints | None
    n_search: int
    splits: list[Split]
    final: Split | None

    @property
    def search_rows(self) -> Rows:
        return Rows(self.X[: self.n_search], self.y[: self.n_search], self.categorical)


class Protocol(Settings):
    """`validation_fraction` is a share of the search's rows. Without `refit`, the final classifier is fitted on the
    training part of the search's hold-out and not on all of its rows. With `second_opinions`, logistic regression and
    a random forest are tested on the chosen columns too.
    """

    group = "protocol"
    test_fraction: float = setting(0.2, low=0, high=0.9)
    validation: Literal["kfold", "holdout", "fresh_holdout", "fixed_shuffles"] = "kfold"
    folds: int = setting(5, low=2, high=1000)
    validation_fraction: float = setting(0.2, above=0, high=0.9)
    refit: bool = True
    scale: bool = True
    fill: Literal["search", "all"] = "search"
    second_opinions: bool = False

    def check(self) -> None:
        if not self.refit and self.validation != "holdout":
            raise InputError(f"protocol.refit=false needs protocol.validation=holdout, not {self.validation}")

    def ignored(self) -> dict[str, str]:
        unused = {"kfold": ["validation_fraction"], "fixed_shuffles": []}.get(self.validation, ["folds"])
        reasons = dict.fromkeys(unused, f"protocol.validation is {self.validation}")
        if not self.test_fraction:
            reasons |= dict.fromkeys(["refit", "second_opinions"], "there are no test rows")
        return reasons

    def require_fit(self, table: Table, max_rows: int | None) -> None:
        """Refuse a table that this protocol cannot split."""
        if table.groups is not None and self.validation == "fixed_shuffles":
            raise InputError("this protocol's fixed splits cannot keep groups whole; use protocol=nested")
        units = len(Splitter(table.y, table.groups))
        searched = min(units - share(self.test_fraction, units), max_rows or units)
        if not self._can_split(searched):
            what = "rows" if table.groups is None else "groups"
            needed = next(n for n in range(searched, 10_000) if self._can_split(n))
            raise InputError(
                f"too few {what} in {table.name}: the search would get {searched}, and its splits need {needed}"
            )

    def require_two_classes_tested(self, table: Table) -> None:
        """On rows of one class, a constant prediction would have a balanced accuracy of 1."""
        outer = Splitter(table.y, table.groups)
        if self.test_fraction and outer.may_test_one_class(share(self.test_fraction, len(outer))):
            raise InputError(
                f"balanced accuracy needs two classes among the held-out rows, and {table.name} has too few "
                f"{'rows' if table.groups is None else 'groups'} of class "
                f"{table.classes[np.bincount(table.y).argmin()]!r} for that; add some, or raise protocol.test_fraction"
            )

    def require_neighbours(self, table: Table, max_rows: int | None, k: int) -> None:
        """If every training row votes, all subsets score the same."""
        rows = len(table.y)
        rows = min(rows - share(self.test_fraction, rows), max_rows or rows)
        trained = rows - (rows // self.folds if self.validation == "kfold" else share(self.validation_fraction, rows))
        if k >= trained:
            raise InputError(
                f"classifier.k must be below the {trained:,} rows that a split of {table.name} trains on, not {k:,}"
            )

    def lay_out(self, table: Table, rng: np.random.Generator, max_rows: int | None = None) -> Layout:
        if self.validation == "fixed_shuffles" and not self.test_fraction:
            rng = generator("fixed shuffle")  # Every run meets the very same rows in the very same order.
        kept, test = np.arange(len(table.y)), np.empty(0, dtype=np.intp)
        if self.test_fraction:
            outer = Splitter(table.y, table.groups)
            kept, test = outer.holdout(share(self.test_fraction, len(outer)), rng)
        search, spare = kept, test[:0]
        if max_rows is not None and max_rows < len(kept):
            spare, search = (kept[part] for part in Splitter(table.y[kept]).holdout(max_rows, rng))
        splits = self._search_splits(table.y[search], None if table.groups is None else table.groups[search], rng)

        shuffle, splits = shuffled(len(search), splits, rng)
        order = np.concatenate([search[shuffle], rng.permutation(spare), test])

        X = np.asarray(table.X)[order]
        preprocess.fill_gaps(X, len(kept) if self.fill == "search" else len(X), table.categorical)
        if self.scale:
            preprocess.scale(X, len(kept), table.categorical)
        fitted = np.arange(len(kept)) if self.refit else splits[0][0]
        final = (fitted, np.arange(len(kept), len(X))) if len(test) else None
        groups = None if table.groups is None else table.groups[order]
        return Layout(X, table.y[order], table.categorical, groups, len(search), splits, final)

    def _can_split(self, units: int) -> bool:
        return units >= self.folds if self.validation == "kfold" else share(self.validation_fraction, units) < units

    def _search_splits(self, y: Ints, groups: Ints | None, rng: np.random.Generator) -> list[Split]:
        splitter = Splitter(y, groups)
        if not self._can_split(len(splitter)):
            raise InputError(f"max_rows leaves the search only {len(splitter)} groups; raise it")
        match self.validation:
            case "kfold":
                return splitter.folds(self.folds, rng)
            case "holdout":
                return [splitter.holdout(share(self.validation_fraction, len(splitter)), rng)]
            case "fixed_shuffles":
                return fixed_shuffles(len(y), self.folds, self.validation_fraction)
            case "fresh_holdout":
                return []
