"""Writes the page of methods from the registry: `python -m fsbench.optimizers.methods_page docs/methods.md`."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fsbench.configs import catalog
from fsbench.optimizers import registry

_INTRODUCTION = """\
# Methods

Choose a method with `optimizer=ID` and change a setting with `optimizer.NAME=VALUE`. The keys `chaotic_map`, `transfer`
and `fitness` stand alone, as in `optimizer=cbda transfer=v2`. A setting that the method would ignore is refused.

This page is written from the files in `conf/` by `python -m fsbench.optimizers.methods_page docs/methods.md`.

| Mark | What the method rests on |
|---|---|
| paper | The paper that proposes it, which is one of the five studied here |
| checked | Its authors' program, or a public copy of it |
| recalled | Our memory of its paper, which was not at hand |
| reconstructed | Our reading of a description; its results do not stand for the original's |
| ours | This project |

Except under the mark *paper*, a citation may be from memory. Evaluations are per iteration unless stated, for N agents
and d columns, and leave out the first population. A method that runs on a box also takes the CEC 2022 functions; on a
table it selects the columns whose coordinate exceeds 0.5, unless it has a [transfer function](#transfer-functions).

A population may have up to 100,000 agents. One above 50 and above the method's default is refused if an array would
hold more than 5,000,000 numbers: N · d, or N² for a method that relates all pairs of agents.

With a continuous target, `f_score` ranks by adjusted R², `cfs` uses correlations, `relieff` is RReliefF, `l1_logistic`
is the lasso with a penalty of 1/(c√n) on n rows, `forest_importance` grows regression trees, and `cnn_cnn` learns the
target's quantile. `ig`, `fcbf` and `mrmr` cut the target into five equally full bins. `lasso_path`, `boosted_rfe` and
`abess` fit least squares."""

_MAPS = """\
## Chaotic maps

Choose one with `chaotic_map=ID`, and change it with `chaotic_map.NAME=VALUE`; `tau0` is the start. A map on [−1, 1]
gives (x + 1)/2. An orbit that sticks or leaves its domain restarts from a random point, except that the dragonflies
keep one that has stuck, as CBDA's results depend on it. To test what chaos adds, `chaotic_map.control` replaces the
orbit by its own values `shuffled`, by `uniform` numbers, or by its `mean`."""

_TRANSFERS = """\
## Transfer functions

Choose one with `transfer=ID`. It turns a step v into a probability, with which a bit becomes 1 (the `set` rule) or is
inverted (the `flip` rule). σ is the logistic function.

A method that runs on a box takes one too, as in `optimizer=gwo transfer=v2`, in place of the threshold at 0.5. Each
position is then replaced by the bits drawn from it. Papers differ on what v is for such methods; ours is the same for
all of them. Under `set`, v is the position with [0, 1] stretched to [−6, 6]. Under `flip`, v is the step from the best
subset so far, whose bits are inverted, and only the first positions are cut at 0.5. A method whose steps are tiny, such
as `goa`, hardly moves under `flip`."""


def page() -> str:
    methods = {name: catalog.load("optimizer", name)["about"] for name in registry.ids()}
    overview = (
        [f"[`{name}`](#{name})", about["summary"], about["mark"], about["evaluations"], _domain(name)]
        for name, about in methods.items()
    )
    blocks = [
        _INTRODUCTION,
        "## Optimizers",
        _table(["Id", "Method", "Mark", "Evaluations", "Runs on"], overview),
        *(_section(name, about) for name, about in methods.items()),
        _MAPS,
        _options("chaotic_map", "Map", hidden="kind"),
        _TRANSFERS,
        _options("transfer", "Probability", hidden="shape"),
    ]
    return "\n\n".join(blocks) + "\n"


def _domain(name: str) -> str:
    return "subsets, box" if registry.make_optimizer(name).continuous else "subsets"


def _section(name: str, about: Mapping[str, str]) -> str:
    optimizer, own = registry.make_optimizer(name), registry.definition(name)
    groups = {key: own.get(key) for key in (*registry.PARTS, "fitness") if key in own or key in optimizer.names()}
    hidden = {*groups, *optimizer.ignored()}
    settings = {key: value for key, value in optimizer.as_dict().items() if key not in hidden}
    facts = {
        "Name": about["label"],
        "Source": about["citation"],
        "Departures and choices": about["departures"],
        "Settings": _pairs(groups | settings),
    }
    lines = [f"- **{title}:** {text}" for title, text in facts.items() if text not in ("", "None", "None.")]
    return "\n".join([f"### `{name}`", "", *lines])


def _options(group: str, heading: str, hidden: str) -> str:
    rows = []
    for name in catalog.options(group):
        settings = {key: value for key, value in catalog.values(group, name).items() if key != hidden}
        rows.append([f"`{name}`", catalog.load(group, name)["about"]["summary"], _pairs(settings)])
    return _table(["Id", heading, "Settings"], rows)


def _pairs(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"`{key}={v if isinstance(v, str) else json.dumps(v)}`" for key, v in settings.items())


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    parser = ArgumentParser(description="Write the page of methods.")
    parser.add_argument("path", type=Path)
    parser.parse_args().path.write_text(page(), encoding="utf-8")
