"""The kinds of table and figure, under the names that a study's YAML file uses."""

from collections.abc import Callable

from fsbench.report import arena, comparisons, figures, listings, pairs, populations, summaries, totals
from fsbench.report.model import Plot, Table
from fsbench.report.scene import Scene

TABLES: dict[str, Callable[[Scene], list[Table]]] = {
    "summary": summaries.summary,
    "sweep": summaries.sweep,
    "tests": comparisons.tests,
    "across": comparisons.across,
    "pooled": pairs.pooled,
    "totals": totals.table,
    "held_out": listings.held_out,
    "columns": listings.columns,
    "datasets": listings.datasets,
    "methods": listings.methods,
    "standings": arena.standings,
    "optimum": arena.optimum,
    "rank_by_budget": arena.rank_by_budget,
    "controls": arena.controls,
}
FIGURES: dict[str, Callable[[Scene], list[Plot]]] = {
    "convergence": figures.convergence,
    "mean_convergence": figures.convergence,
    "box": figures.box,
    "means": figures.means,
    "held_out": figures.held_out,
    "critical_difference": figures.critical_difference,
    "maps": figures.maps,
    "heat_map": figures.heat_map,
    "totals": totals.figure,
    "fronts": populations.fronts,
    "niches": populations.niches,
    "rank_by_budget": arena.rank_by_budget_figure,
}
