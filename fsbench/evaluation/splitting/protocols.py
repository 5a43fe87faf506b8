"""Which rows guide the search, and which are held out to judge it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.basics.seeds import generator
from fsbench.basics.settings import Settings, setting
from fsbench.data.table import Table
from fsbench.data.target import Target
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.splitting import preprocess
from fsbench.evaluation.splitting.forward_splits import Timeline
from fsbench.evaluation.splitting.splits import Splitter, fixed_shuffles, share, shuffled


@dataclass(frozen=True, eq=False)
class Layout:
    """One run's rows: imputed, scaled, shuffled, and arranged with the search's rows first and the test rows last.

    Attributes
    ----------
    order : ndarray of int
        Each row's number in the table. A split in time leaves some rows out.
    splits : list of (train, test)
        What guides the search, within the first `n_search` rows; none if every evaluation draws its own.
    final : (train, test) or None
        The rows that the final model is fitted and tested on, or None without test rows.
    gaps : ndarray of bool or None
        The cells of X that were missing, if models may know that.
    preparation : Preparation
        Imputes and scales further rows alike.
    """

    X: Floats
    y: Array
    categorical: Bools
    groups: Ints | None
    time: Floats | None
    order: Ints
    n_search: int
    splits: list[Split]
    final: Split | None
    weights: Floats | None
    gaps: Bools | None
    preparation: preprocess.Preparation

    @property
    def rows(self) -> Rows:
        return Rows(self.X, self.y, self.categorical, self.weights, self.gaps)

    @property
    def search_rows(self) -> Rows:
        return self.rows.take(slice(self.n_search))

    @property
    def sequence(self) -> Ints | None:
        """For a series, the place of each of the search's rows in it. One unit's rows follow those of another."""
        if self.time is None:
            return None
        keys = [self.order, self.time, *([] if self.groups is None else [self.groups])]
        return np.lexsort([key[: self.n_search] for key in keys]).argsort()


class Protocol(Settings):
    """`validation_fraction` is a share of the search's rows. Without `refit`, the final classifier is fitted on the
    training part of the search's hold-out and not on all of its rows. With `second_opinions`, logistic regression and
    a random forest are tested on the chosen columns too. `scale` is true for min-max scaling, or "robust" for one that
    withstands outliers and skew. With `straight`, that leaves its shape to a column which a continuous target follows
    in a straight line. `fill` names the rows that missing values are imputed from.
    """

    group = "protocol"
    test_fraction: float = setting(0.2, low=0, high=0.9)
    validation: Literal["kfold", "holdout", "fresh_holdout", "fixed_shuffles"] = "kfold"
    folds: int = setting(5, low=2, high=1000)
    validation_fraction: float = setting(0.2, above=0, high=0.9)
    refit: bool = True
    scale: bool | Literal["robust"] = True
    straight: bool = False
    fill: Literal["search", "all"] = "search"
    second_opinions: bool = False

    def check(self) -> None:
        if not self.refit and self.validation != "holdout":
            raise InputError(f"protocol.refit=false needs protocol.validation=holdout, not {self.validation}")

    def ignored(self) -> dict[str, str]:
        unused = {"kfold": ["validation_fraction"], "fixed_shuffles": []}.get(self.validation, ["folds"])
        reasons = dict.fromkeys(unused, f"protocol.validation is {self.validation}")
        if self.scale != "robust":
            reasons["straight"] = "protocol.scale is not robust"
        if not self.test_fraction:
            reasons |= dict.fromkeys(["refit", "second_opinions"], "there are no test rows")
        return reasons

    def for_own_table(self, target: Target) -> Self:
        """On the user's own table, robust scaling bends no straight line."""
        return replace(self, straight=self.scale == "robust" and target.measured)

    def require_fit(self, table: Table, max_rows: int | None) -> None:
        """Refuse a table that this protocol cannot split."""
        if table.groups is not None and self.validation == "fixed_shuffles":
            raise InputError("this protocol's fixed splits cannot keep groups whole; use protocol=nested")
        if table.time is not None:
            self._require_fit_in_time(table, max_rows)
            return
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
        if table.time is not None:  # A cut-off in time is drawn so that two classes are tested.
            return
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
        if table.time is not None:
            layout = self.lay_out(_without_features(table), generator("trial layout"), max_rows)
            trained = min(len(train) for train, _ in layout.splits)
        if k >= trained:
            raise InputError(
                f"classifier.k must be below the {trained:,} rows that a split of {table.name} trains on, not {k:,}"
            )

    def lay_out(
        self,
        table: Table,
        rng: np.random.Generator,
        max_rows: int | None = None,
        *,
        splits: Iterable[Split] | None = None,
        held_out: Ints | None = None,
    ) -> Layout:
        """Split, impute and scale a table for one run.

        Parameters
        ----------
        table : Table
        rng : Generator
            Draws the splits and the order of the rows.
        max_rows : int, optional
            The search gets a sample of at most this many rows. The final model is fitted on the others too.
        splits : iterable of (train, test), optional
            The user's own splits for the search, in the table's row numbers. No rows are drawn for testing then.
        held_out : ndarray of int, optional
            The test rows, in place of a drawn share.
        """
        if self.validation == "fixed_shuffles" and not self.test_fraction:
            rng = generator("fixed shuffle")  # Every run meets the very same rows in the very same order.
        kept, test = np.arange(len(table.y)), np.empty(0, dtype=np.intp)
        if held_out is not None:
            test = np.asarray(held_out, dtype=np.intp)
            kept = np.setdiff1d(kept, test)
        elif self.test_fraction and splits is None:
            kept, test = self._hold_out(table, rng)
        search, spare = kept, test[:0]
        if max_rows is not None and max_rows < len(kept):
            spare, search = (kept[part] for part in Splitter(table.y[kept]).holdout(max_rows, rng))
        if splits is None:
            inner = self._search_splits(table, search, len(kept), rng)
        else:
            inner = _within(splits, search, len(table.y))

        shuffle, inner = shuffled(len(search), inner, rng)
        order = np.concatenate([search[shuffle], rng.permutation(spare), test])

        X, y = np.asarray(table.X)[order], table.y[order]
        gaps, known = np.isnan(X) if table.shows_gaps else None, len(kept)
        preparation = preprocess.prepare(
            X,
            known,
            table.categorical,
            self.scale,
            fill_from=known if self.fill == "search" else len(X),
            fill_all=table.reading is not None,
            y=y[:known] if self.straight and table.target.measured else None,
        )
        fitted = np.arange(len(kept)) if self.refit else inner[0][0]
        return Layout(
            X=X,
            y=y,
            weights=None if table.weights is None else table.weights[order],
            gaps=gaps,
            preparation=preparation,
            categorical=table.categorical,
            groups=None if table.groups is None else table.groups[order],
            time=None if table.time is None else table.time[order],
            order=order,
            n_search=len(search),
            splits=inner,
            final=(fitted, np.arange(len(kept), len(X))) if len(test) else None,
        )

    def _require_fit_in_time(self, table: Table, max_rows: int | None) -> None:
        if self.validation not in ("kfold", "holdout"):
            raise InputError(
                f"protocol.validation={self.validation} cannot go forward in time; use protocol=nested, or time=none"
            )
        self.lay_out(_without_features(table), generator("trial layout"), max_rows)

    def _hold_out(self, table: Table, rng: np.random.Generator) -> Split:
        if table.time is not None:
            return Timeline(table.time, table.y, table.groups, table.persistence).holdout(self.test_fraction, rng)
        outer = Splitter(table.y, table.groups)
        return outer.holdout(share(self.test_fraction, len(outer)), rng)

    def _can_split(self, units: int) -> bool:
        return units >= self.folds if self.validation == "kfold" else share(self.validation_fraction, units) < units

    def _search_splits(self, table: Table, rows: Ints, sampled_from: int, rng: np.random.Generator) -> list[Split]:
        y, groups = table.y[rows], None if table.groups is None else table.groups[rows]
        if table.time is not None:
            timeline = Timeline(table.time[rows], y, groups, table.persistence * len(rows) // sampled_from)
            if self.validation == "kfold":
                return timeline.folds(self.folds, rng)
            return [timeline.holdout(self.validation_fraction, rng)]
        splitter = Splitter(y, groups)
        if not self._can_split(len(splitter)):
            what = "rows" if groups is None else "groups"
            advice = "raise max_rows" if len(rows) < sampled_from else "use fewer folds"
            raise InputError(f"the search has only {len(splitter)} {what}, too few for its splits; {advice}")
        match self.validation:
            case "kfold":
                return splitter.folds(self.folds, rng)
            case "holdout":
                return [splitter.holdout(share(self.validation_fraction, len(splitter)), rng)]
            case "fixed_shuffles":
                return fixed_shuffles(len(y), self.folds, self.validation_fraction)
            case "fresh_holdout":
                return []


def _without_features(table: Table) -> Table:
    """A table that is split like this one, and costs nothing to impute and scale."""
    return replace(table, X=table.X[:, :0], categorical=table.categorical[:0])


def _within(splits: Iterable[Split], rows: Ints, n: int) -> list[Split]:
    """Splits of a table's `n` rows, cut down to `rows` and given as positions among those."""
    place = np.full(n, -1)
    place[rows] = np.arange(len(rows))
    inner = []
    for split in splits:
        try:
            train, test = (place[np.asarray(part)] for part in split)
        except (IndexError, TypeError, ValueError) as error:
            raise InputError(f"each split must be a pair of arrays of row numbers below {n:,}") from error
        inner.append((train[train >= 0], test[test >= 0]))
    if not inner or not all(len(train) and len(test) for train, test in inner):
        advice = "; raise max_rows" if len(rows) < n else ""
        raise InputError(f"there must be a split, and each needs rows to train on and rows to test{advice}")
    return inner
