"""Does a chaotic map help? Each chaotic method against its controls."""

from collections import defaultdict

from fsbench.analysis.contests.comparisons import Contrast, adjusted_contrasts, run_differences
from fsbench.analysis.runs.grid import Grid, Method
from fsbench.analysis.runs.measures import Measure

SHUFFLED = "its values shuffled"
_CONTROL = "chaotic_map.control"


def control_contrasts(grid: Grid, measure: Measure) -> list[Contrast]:
    """Each chaotic method against itself with the map replaced, and against its form without chaos.

    The leads are those of pairs of runs that share a data set and a split. Each kind of control asks its own
    question, so each is a family of its own for Holm's correction.
    """
    rows = grid.distinct().rows
    pairs = [(a, b) for a in grid.select({_CONTROL: "none"}) for b in grid.methods if control_name(a, b)]
    families = defaultdict(list)
    for pair in pairs:
        families[control_name(*pair)].append((*pair, -run_differences(*pair, rows, measure)))
    found = (contrast for family in families.values() for contrast in adjusted_contrasts(family))
    return sorted(found, key=lambda contrast: pairs.index((contrast.first, contrast.second)))


def control_name(chaotic: Method, other: Method) -> str:
    """What stands in the map's place in `other`; empty if that is no control of this method."""
    if other.settings.get(_CONTROL) is None:
        return "the form without chaos" * (other.settings["optimizer.method"] == chaotic.settings["optimizer.method"])
    names = {"shuffled": SHUFFLED, "uniform": "uniform numbers", "mean": "its mean"}
    return names.get(other.settings[_CONTROL], "") * (other.settings | {_CONTROL: "none"} == chaotic.settings)
