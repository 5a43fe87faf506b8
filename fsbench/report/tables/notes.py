"""Sentences that stand under several kinds of table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import Outcome
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.fronts import HELD_OUT_POINTS
from fsbench.analysis.runs.grid import Grid, GridRow, Method
from fsbench.analysis.runs.measures import Measure, is_loss
from fsbench.basics.words import counted, listing
from fsbench.report.item import ReportItem
from fsbench.store.schema import CLASS_SCORES

_CELLS_NAMED = 6
WRONG_TARGET = "The target is the file's last column and not the true one. We infer that the paper used it so."


def wrong_targets(rows: Iterable[GridRow]) -> list[str]:
    return sorted({row.name for row in rows if labels.data_warning(row.dataset)})


def target_notes(rows: Iterable[GridRow]) -> list[str]:
    return (
        [f"On {listing(names)}: {WRONG_TARGET[0].lower()}{WRONG_TARGET[1:]}"] if (names := wrong_targets(rows)) else []
    )


def run_notes(grid: Grid, measures: Sequence[Measure] = ()) -> list[str]:
    """How many runs stand behind the cells, and what a reader must know about these measures."""
    sizes = {
        row.name: {method.label: len(sample.runs) if (sample := method.sample(row)) else 0 for method in grid.methods}
        for row in grid.rows
    }
    counts = Counter(size for own in sizes.values() for size in own.values() if size)
    usual = max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    exceptions: dict[int, list[str]] = defaultdict(list)
    for name, own in sizes.items():
        whole_row = len(set(own.values())) == 1
        for label, size in own.items():
            exceptions[size].append(f"on {name}" if whole_row else f"for {label} on {name}")
    others = [
        f"{size or 'none'} {listing(dict.fromkeys(cells), _CELLS_NAMED)}"
        for size, cells in exceptions.items()
        if size != usual
    ]
    notes = [f"Each cell has {counted(usual, 'run')}" + f", but {'; '.join(others)}" * bool(others) + "."]
    if len({method.settings.get("budget") for method in grid.methods}) > 1:
        budgets = (f"{m.label} {m.settings['budget']:,}" for m in grid.methods if m.settings.get("budget"))
        notes.append(f"The methods do not share one budget of evaluations. Those set: {listing(budgets)}.")
    for measure in measures:
        if measure.ranked and (mixed := [row.name for row in grid.rows if not grid.comparable(row, measure)]):
            what, cause = (
                ("Scores", "are in several metrics") if measure.is_score else ("Times", "come from several machines")
            )
            notes.append(f"{what} on {listing(mixed)} {cause}, and are not compared.")
        if measure.is_score and len(grid.metrics()) > 1:
            kinds = (f"{row.name}: {measure.under(used).noun}" for row in grid.rows if (used := grid.metrics(row)))
            notes.append(f"Each data set has its own metric. {listing(kinds)}.")
        if measure.name in CLASS_SCORES:
            notes += _class_score_notes(grid, measure)
        if measure.name.endswith("_hypervolume"):
            notes += front_notes(grid)
    return list(dict.fromkeys(notes))


def _class_score_notes(grid: Grid, measure: Measure) -> list[str]:
    lacking = sum(len(sample.runs) - len(sample.values(measure.name)) for sample in grid.samples())
    return [
        "With two classes, the rarer is the positive one. With more, each is scored against the rest and averaged.",
        *[f"{measure.label} leaves out {counted(lacking, 'run')} stored without it."] * bool(lacking),
    ]


def front_notes(grid: Grid) -> list[str]:
    return [
        "A run's front is its best subset of each size. With error plotted against the share of features kept, the "
        "hypervolume is the area between the front and the corner (1, 1), so larger is better. The held-out "
        f"hypervolume uses at most {HELD_OUT_POINTS} points, chosen by their search scores, so that a long front "
        "gains nothing by luck.",
        *frontless_notes(grid),
    ]


def frontless_notes(grid: Grid) -> list[str]:
    lacking = sum(front is None for sample in grid.samples() for front in sample.fronts)
    return [f"Hypervolumes leave out {counted(lacking, 'run')} stored without a front."] * bool(lacking)


def unit_notes(grid: Grid, measure: Measure) -> list[str]:
    """For a table that sets one data set's differences or means beside another's."""
    relative = not measure.one_scale and any(map(is_loss, grid.metrics()))
    return [
        "A loss has its data set's own unit, so it counts as a share of the compared methods' mean there."
    ] * relative


def notes_on_tests(outcomes: Sequence[Outcome], continuity: bool = True) -> list[str]:
    """Which tests were made on single data sets, and whether they had runs enough."""
    names = {
        "signed_rank": "Wilcoxon's signed-rank test on the shared splits",
        "corrected": "Nadeau and Bengio's corrected t-test on the shared splits",
        "rank_sum": f"Wilcoxon's rank-sum test {'with' if continuity else 'without'} continuity correction",
        "t_test": "Student's t-test",
    }
    made = " or else ".join(name for test, name in names.items() if any(own.test == test for own in outcomes))
    notes = [f"The test is {made}, two-sided at {stats.ALPHA} and not adjusted for the number of tests."] * bool(made)
    if short := [own.would_take for own in outcomes if own.would_take]:
        which = "The tests" if len(short) == len(outcomes) else f"{len(short)} of the {len(outcomes)} tests"
        notes.append(f"{which} cannot reach significance with so few runs; that takes at least {max(short)}.")
    return notes


def sign_notes(item: ReportItem, reference: Method, outcomes: Sequence[Outcome]) -> list[str]:
    """What the signs of these tests against `reference` mean."""
    notes = [
        f"+ means that {reference.label} is significantly better, − that it is worse, and = that the test does not "
        "tell them apart.",
        *notes_on_tests(outcomes, item.definition.continuity),
    ]
    if item.reference is None:
        notes.append("The reference was chosen for its mean rank in these very runs, which favours it.")
    return notes
