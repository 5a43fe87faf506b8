"""The kinds of table and figure, under the names that a study's YAML file uses."""

from collections.abc import Callable

from fsbench.report import panels
from fsbench.report.content import PageTable, Plot
from fsbench.report.figures import (
    chaotic_maps,
    convergence,
    heat_maps,
    mean_ranks,
    populations,
    rules,
    scores,
    sums,
    traces,
)
from fsbench.report.item import ReportItem
from fsbench.report.tables import baselines, contests, layouts, listings, methods, significance, summaries

TABLES: dict[str, Callable[[ReportItem], list[PageTable]]] = {
    "summary": summaries.summary,
    "sweep": summaries.sweep,
    "matrix": layouts.matrix,
    "readings": layouts.readings,
    "against_random": baselines.against_random,
    "tests": significance.tests,
    "across": significance.across,
    "bayesian": significance.bayesian,
    "fronts": listings.fronts,
    "pooled": significance.pooled,
    "totals": summaries.summed,
    "held_out": listings.held_out,
    "columns": listings.columns,
    "datasets": listings.datasets,
    "methods": methods.methods,
    "standings": contests.standings,
    "optimum": contests.optimum,
    "rank_by_budget": contests.rank_by_budget,
    "controls": contests.controls,
    "panel_standings": panels.standings,
    "panel_across": panels.at_equal_sizes(significance.across),
    "panel_summary": panels.at_equal_sizes(summaries.summary),
    "panel_methods": panels.at_equal_sizes(methods.methods),
}
FIGURES: dict[str, Callable[[ReportItem], list[Plot]]] = {
    "convergence": convergence.convergence,
    "mean_convergence": convergence.convergence,
    "targets": convergence.targets,
    "diversity": traces.diversity,
    "exploration": traces.exploration,
    "curve": traces.curve,
    "box": scores.box,
    "means": scores.means,
    "held_out": scores.held_out,
    "critical_difference": mean_ranks.critical_difference,
    "maps": chaotic_maps.maps,
    "schedules": rules.schedules,
    "transfer": rules.transfer,
    "spiral": rules.spiral,
    "heat_map": heat_maps.heat_map,
    "totals": sums.summed,
    "fronts": populations.fronts,
    "niches": populations.niches,
    "rank_by_budget": mean_ranks.rank_by_budget,
    "panel_critical_difference": panels.at_equal_sizes(mean_ranks.critical_difference),
}
