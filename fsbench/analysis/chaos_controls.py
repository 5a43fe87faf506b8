"""Does a chaotic map help? Each chaotic method against its controls, and what became of its map."""

from fsbench.analysis.comparisons import Contrast, adjusted_contrasts, run_differences
from fsbench.analysis.grid import Grid, Method
from fsbench.analysis.measures import Measure
from fsbench.words import counted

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
    names = {"shuffled": "its values shuffled", "uniform": "uniform numbers", "mean": "its mean"}
    return names.get(other.settings[_CONTROL], "") * (other.settings | {_CONTROL: "none"} == chaotic.settings)


def map_events(method: Method) -> str:
    """What became of a method's chaotic map, if it did not simply run on."""
    extras = [entry for sample in method.samples.values() for entry in sample.extras]
    if steps := [entry["map_collapsed_at"] for entry in extras if "map_collapsed_at" in entry]:
        return f"constant from step {min(steps)}"
    restarted = sum(bool(entry.get("map_restarts")) for entry in extras)
    return f"restarted in {restarted} of {counted(len(extras), 'run')}" if restarted else ""
