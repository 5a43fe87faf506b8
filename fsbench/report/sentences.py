"""The findings that open a page: who won, by how much, and whether that is significant."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import Outcome, against_all_features, compare, contrasts
from fsbench.analysis.contests.standings import extra_effort, mean_ranks, overall_mean
from fsbench.analysis.runs.extras import map_events
from fsbench.analysis.runs.grid import METHOD_GROUPS, Grid, Method
from fsbench.analysis.runs.labels import p_text
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.words import counted, listing

MOST_FINDINGS = 5


def winner_sentences(grid: Grid, measure: Measure, reference: Method | None = None) -> list[str]:
    """The winner against the runner-up and then, if it is neither, the `reference` against the winner."""
    grid = grid.distinct()
    if measure.is_held_out:
        grid = grid.at_best_settings()
    if not (ranked := list(mean_ranks(grid, measure))):
        return [f"No data set has comparable runs of all {len(grid.methods)} methods, so they are not ranked."]
    grid = replace(grid, rows=grid.losses(measure)[0])
    first = ranked[0]
    if len(ranked) == 1:
        means = listing((f"{measure.text(first.mean(row, measure))} on {row.name}" for row in grid.rows), 3)
        return [f"{first.label} has a mean {measure.noun} of {means}."]
    where = counted(len(grid.rows), "data set") if len(grid.rows) > 1 else grid.rows[0].name
    ranks = mean_ranks(grid, measure)
    place = "shares first place among" if not stats.settled(ranks[first] - ranks[ranked[1]]) else "ranks first of"
    margin = _margin(grid, measure, first, ranked[1])
    sentences = [f"{first.label} {place} {len(ranked)} methods in {measure.noun} on {where}{margin}"]
    if effort := extra_effort(grid, first, ranked[1:]):
        sentences[0] += f" {first.label} made {effort}."
    if reference in ranked[2:]:
        number = 1 + sum(rank < ranks[reference] for rank in ranks.values())
        sentences.append(
            f"{reference.label} is number {number} of {len(ranked)} in {measure.noun}"
            f"{_margin(grid, measure, reference, first, outranks=False)}"
        )
    return sentences


def best_setting_sentences(grid: Grid) -> list[str]:
    """For each swept optimizer, the setting with the best search fitness."""
    sentences = []
    for family in grid.distinct().families():
        fitness = family.measure("fitness")
        ranked = list(mean_ranks(family, fitness))
        # Under another fitness or budget, a lower value is not a better search.
        keys = {key.partition(".")[0] for method in ranked for key in method.varied}
        if len(ranked) > 1 and keys <= set(METHOD_GROUPS):
            family = replace(family, rows=family.losses(fitness)[0])
            sentences.append(
                f"By search fitness, the best of {len(ranked)} settings is {ranked[0].label}"
                f"{_margin(family, fitness, ranked[0], ranked[1])}"
            )
    return sentences


def all_features_sentences(grid: Grid, method: Method) -> list[str]:
    """What one method's subsets gain or lose on held-out rows against keeping every column."""
    grid = grid.distinct().only([method])
    search, test, everything = map(grid.measure, ("search_score", "test_score", "all_features_test_score"))
    rows = [row for row in grid.rows if all(method.mean(row, m) is not None for m in (search, test, everything))]
    if not rows:
        return []
    parts = []
    if (mean := overall_mean(method, rows, test)) is not None:
        parts.append(
            f"average a {test.noun} of {test.text(mean)}, against {test.text(overall_mean(method, rows, everything))} "
            f"with all features and {test.text(overall_mean(method, rows, search))} in the search"
        )
    if signs := Counter(found.sign for row in rows if (found := against_all_features(grid, row, method))):
        if len(rows) > 1:
            parts.append(
                f"are significantly better than all features on {signs['+']} of {signs.total()} data sets and worse "
                f"on {signs['−']}"
            )
        else:
            word = {"+": "significantly better than", "−": "significantly worse than"}.get(next(iter(signs)))
            parts.append(f"are {word or 'not significantly different from'} all features")
    return [f"The subsets of {method.label} {'; they '.join(parts)}."] if parts else []


def map_sentences(methods: Sequence[Method]) -> list[str]:
    events = {method.label: event for method in methods if (event := map_events(method))}
    named = listing((f"{label} ({event})" for label, event in events.items()), 2)
    return [f"A chaotic map collapsed or had to be restarted: {named}."] if events else []


def _margin(grid: Grid, measure: Measure, first: Method, second: Method, *, outranks: bool = True) -> str:
    """The end of a sentence on how far one method is ahead of another or behind it, then what the tests say."""
    pair = grid.only([first, second])
    losses = pair.losses(measure)[1]
    lead = float(stats.settled(stats.mean(losses[:, 1] - losses[:, 0])))
    if len(grid.metrics()) > 1 and measure.is_score:
        size = f"it is ahead of {second.label} on {(stats.settled(losses[:, 1] - losses[:, 0]) > 0).sum()} of them"
    elif not lead:
        size = f"its mean equals that of {second.label}"
    else:
        amount = measure.text(abs(lead)) if measure.one_scale else f"{abs(lead):.1%} of the loss"
        amount = amount if amount.strip("0.") else f"{abs(lead):.1e}"
        size = f"on average it is {amount} {'ahead of' if lead > 0 else 'behind'} {second.label}"
    size = f", though {size}" if lead and (lead > 0) != outranks else f"; {size}"  # Ranks and means may disagree.
    return f"{size}. {_tests(grid, measure, first, second)}"


def _tests(grid: Grid, measure: Measure, first: Method, second: Method) -> str:
    """The test across data sets or, if there are too few for it, the tests on each."""
    rivals = len(grid.methods) - 1
    if len(grid.rows) >= stats.fewest_pairs(rivals):
        found = {contrast.second: contrast.outcome for contrast in contrasts(grid, measure, [first])}
        beaten = sum(outcome.sign == "+" for outcome in found.values())
        share = "all" if beaten == rivals else f"{beaten or 'none'} of the"
        rest = f" {first.label} significantly beats {share} {rivals} others." * (rivals > 1)
        return _significance(found[second], "adjusted p" if rest else "p") + rest
    outcomes = [own for row in grid.rows if (own := compare(grid, row, first, second, measure))]
    signs = Counter(outcome.sign for outcome in outcomes)
    if not outcomes:
        seen = "There are too few runs for a test."
    elif all(own.would_take for own in outcomes):
        seen = f"A test cannot reach significance with so few runs; that takes at least {outcomes[0].would_take}."
    elif len(grid.rows) == 1:
        seen = _significance(outcomes[0], "p")
    elif signs.keys() == {"="}:
        seen = "The two differ significantly on none of the data sets."
    else:
        better, worse = (signs[sign] or "none" for sign in "+−")
        seen = f"It is significantly better on {better} of the data sets and worse on {worse}."
    return seen + f" {too_few_data_sets(rivals)}" * (len(grid.rows) > 1)


def too_few_data_sets(rivals: int) -> str:
    fewest, against = stats.fewest_pairs(rivals), counted(rivals, "rival")
    return (
        f"A test across data sets cannot reach significance: against {against}, it takes at least {fewest} data sets."
    )


def _significance(outcome: Outcome, name: str) -> str:
    return f"The difference is {'not ' * (outcome.sign == '=')}significant ({name} = {p_text(outcome.p)})."
