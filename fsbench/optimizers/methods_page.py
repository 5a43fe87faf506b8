"""Writes the page of methods from the registry: `python -m fsbench.optimizers.methods_page docs/methods.md`."""

import json
import re
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fsbench.configs import catalog
from fsbench.optimizers import registry

_INTRODUCTION = """\
# Methods

Choose a method with `optimizer=ID`, and change a setting with `optimizer.NAME=VALUE`. Three settings need no prefix:
`chaotic_map`, `transfer` and `fitness`, as in `optimizer=cbda transfer=v2`.

<!-- Written from conf/ by: python -m fsbench.optimizers.methods_page docs/methods.md -->

| Basis | What our version rests on |
|---|---|
| paper | One of the five papers studied here. Any other citation may be from memory |
| checked | Its authors' program, or a public copy of it |
| recalled | Our memory of its paper |
| reconstructed | Our reading of a description; its results do not stand for the original's |
| ours | This project |

A variant described as “As X” has X's source unless it names its own.
Evaluations are per iteration, for N agents and d columns. A *continuous* method also runs on the
[test functions](datasets.md#test-functions). On a table it selects the columns whose coordinate exceeds 0.5, unless
you give it a [transfer function](#transfer-functions). A population over 100,000 is refused, and so is an unusually
large one whose arrays would hold over 5,000,000 numbers.

With a numeric target, `f_score` ranks by adjusted R², `cfs` uses correlations, `relieff` is RReliefF, and
`l1_logistic` is the lasso with a penalty of 1/(c√n) on n rows. `ig`, `fcbf` and `mrmr` cut the target into five
bins, `cnn_cnn` learns its quantile, and the other model-based rankings fit a regression."""

_MAPS = """\
## Chaotic maps

A map is applied to its own result again and again, starting from `tau0`, and its values replace a method's random
numbers. They are scaled to [0, 1]. A map that gets stuck restarts from a random point, except in the dragonfly
methods, whose published results depend on the stuck values. To test what chaos adds, set `chaotic_map.control`:
`shuffled` reorders the map's values, `uniform` replaces them by random numbers, and `mean` by their mean."""

_TRANSFERS = """\
## Transfer functions

A transfer function turns a real number v into a probability. Under the rule `set` a column is selected with that
probability, and under `flip` it is switched. σ is the logistic function.

A continuous method takes one too, as in `optimizer=gwo transfer=v2`. Under `set`, v is the position, stretched from
[0, 1] to [−6, 6]. Under `flip`, v is the step from the best position so far, and the best subset's columns are
switched. A method with tiny steps, such as `goa`, then hardly moves.

Papers differ on what happens next. By default the bits overwrite the position. With `transfer.keep_positions=true` they
are only scored, and the method goes on from its real positions."""


def page() -> str:
    methods = {name: catalog.load("optimizer", name)["about"] for name in registry.ids()}
    overview = (
        [f"[`{name}`](#{name})", _title(name, about), about["mark"], about["evaluations"], _kind(name)]
        for name, about in methods.items()
    )
    blocks = [
        _INTRODUCTION,
        "## Optimizers",
        _table(["Id", "Method", "Basis", "Evaluations", "Continuous"], overview),
        *(_section(name, methods) for name in methods),
        _MAPS,
        _options("chaotic_map", "Map", hidden="kind"),
        _TRANSFERS,
        _options("transfer", "Probability", hidden="shape"),
    ]
    return "\n\n".join(blocks) + "\n"


def _kind(name: str) -> str:
    return "yes" if registry.make_optimizer(name).continuous else ""


def _title(name: str, about: Mapping[str, str]) -> str:
    """The summary, after the name that reports use if that is not just the id in capitals."""
    plain = re.sub("[ -]", "_", about["label"].lower()) == name
    return about["summary"] if plain else f"{about['label']}: {about['summary']}"


def _settings(name: str) -> dict[str, Any]:
    optimizer, own = registry.make_optimizer(name), registry.definition(name)
    groups = {key: own.get(key) for key in (*registry.PARTS, "fitness") if key in own}
    hidden = {*registry.PARTS, *optimizer.ignored()}
    if "chaotic_map" in optimizer.names():
        groups.setdefault("chaotic_map", None)
    return groups | {key: value for key, value in optimizer.as_dict().items() if key not in hidden}


def _section(name: str, methods: Mapping[str, Mapping[str, str]]) -> str:
    about, settings = methods[name], _settings(name)
    facts = {"Source": about["citation"], "Our choices": about["departures"], "Settings": _pairs(settings)}
    # A variant's notes start with "As CBDA", and it shows only what sets it apart from that method.
    if (named := re.match(r"As (\w+)", about["departures"])) and (base := named[1].lower()) in methods:
        theirs = _settings(base)
        if about["citation"] == methods[base]["citation"]:
            del facts["Source"]
        changed = {key: value for key, value in settings.items() if key not in theirs or theirs[key] != value}
        unused = ", ".join(f"`{key}`" for key in theirs if key not in settings)
        parts = [f"as [`{base}`](#{base})", changed and f"with {_pairs(changed)}", unused and f"without {unused}"]
        facts["Settings"] = min(facts["Settings"], ", ".join(map(str, filter(None, parts))), key=len)
    lines = [
        f"- **{title}:** {text}" for title, text in facts.items() if text not in ("", "None", "None.", "None known.")
    ]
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
