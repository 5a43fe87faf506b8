"""Does a chaotic map help? Each chaotic method against its controls."""

from fsbench.analysis.contests.comparisons import Contrast, adjusted_contrasts, run_differences
from fsbench.analysis.runs.grid import Grid, Method
from fsbench.analysis.runs.measures import Measure

SHUFFLED = "its values shuffled"
_CONTROL = "chaotic_map.control"


def control_contrasts(grid: Grid, measure: Measure) -> list[Contrast]:
    """Each chaotic method against itself with the map replaced, and against its form without chaos.

    The leads are those of pairs of runs that share a data set and a split.
    """
    rows = grid.distinct().rows
    return adjusted_contrasts(
        [
            (chaotic, other, -run_differences(chaotic, other, rows, measure))
            for chaotic in grid.select({_CONTROL: "none"})
            for other in grid.methods
            if control_name(chaotic, other)
        ]
    )


def control_name(chaotic: Method, other: Method) -> str:
    """What stands in the map's place in `other`; empty if that is no control of this method."""
    if other.settings.get(_CONTROL) is None:
        return "the native form" * (other.settings["optimizer.method"] == chaotic.settings["optimizer.method"])
    names = {"shuffled": SHUFFLED, "uniform": "uniform numbers", "mean": "its mean"}
    return names.get(other.settings[_CONTROL], "") * (other.settings | {_CONTROL: "none"} == chaotic.settings)
