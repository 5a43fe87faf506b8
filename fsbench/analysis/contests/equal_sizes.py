"""A contest that is run at several exact sizes, averaged over them so that a data set counts once."""

from collections import defaultdict
from dataclasses import replace
from functools import reduce

import numpy as np
import pyarrow as pa

from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import METHOD_GROUPS, Grid, Method
from fsbench.analysis.runs.samples import Sample

_SIZE = "n_features_to_select"


def sizes_of(grid: Grid) -> list[int]:
    return sorted({size for method in grid.methods for s in method.samples.values() if (size := s.settings.get(_SIZE))})


def over_sizes(grid: Grid) -> Grid:
    """One method for each optimizer and its own settings, whatever its size, model and metric.

    Each of its runs is the mean over the sizes on one split. A split that lacks a size is left out, since a method
    would gain by missing the smallest.
    """
    forms: dict[str, list[Method]] = defaultdict(list)
    for method in grid.methods:
        forms[repr(_own(method.settings))].append(method)
    methods = []
    for parts in forms.values():
        by_table: dict[tuple[str, str], list[Sample]] = defaultdict(list)
        for table, sample in (pair for part in parts for pair in part.samples.items()):
            by_table[table].append(sample)
        whole = {
            t: own for t, own in by_table.items() if len({s.settings.get(_SIZE) for s in own}) >= len(sizes_of(grid))
        }
        samples = {table: _averaged(own) for table, own in whole.items()}
        methods.append(replace(parts[0], settings=_own(parts[0].settings), samples=samples))
    for family in grid.only(methods).families():
        for method, varied in zip(
            family.methods, labels.differences([m.settings for m in family.methods]), strict=True
        ):
            methods[methods.index(method)] = replace(method, varied=varied)
    return grid.only(methods)


def _own(settings: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in settings.items() if key.partition(".")[0] in (*METHOD_GROUPS, "code")}


def _averaged(samples: list[Sample]) -> Sample:
    """Scores and times are averaged. The other columns are those of the first size."""
    repeats = reduce(np.intersect1d, (sample.column("repeat") for sample in samples))
    parts = [sample.runs.filter(np.isin(sample.column("repeat"), repeats)) for sample in samples]
    runs = parts[0]
    for place, column in enumerate(runs.schema):
        if pa.types.is_floating(column.type):
            means = np.mean([part[column.name].to_numpy() for part in parts], axis=0)
            runs = runs.set_column(place, column, pa.array(means, column.type))
    return replace(samples[0], runs=runs)
