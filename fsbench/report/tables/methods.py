"""The table of methods and their settings, worded for a paper."""

from contextlib import suppress
from typing import Any

from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import Method
from fsbench.basics.errors import InputError
from fsbench.basics.settings import Settings
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers import registry
from fsbench.report.content import PageTable
from fsbench.report.item import ReportItem

_TITLES = {"chaotic_map": "chaotic map", "transfer": "transfer function", "dataset": "functions"}
_UNSTATED = ("method", "kind", "backend", "digest")  # Names of code.


def methods(item: ReportItem) -> list[PageTable]:
    """Only the settings that took effect. A second table says where a method departs from its source."""
    grid = item.grid
    table = item.table("Methods and their settings", ["Method", "Evaluations per run", "Settings", "Source"])
    title = item.title("Departures from the methods' sources, and our choices")
    departures = PageTable(f"{table.name}_departures", title, ["Method", "Departures and choices"], folded=True)
    for method in grid.methods:
        spent = [value for sample in grid.only([method]).samples() for value in sample.values("evaluations")]
        span = "–".join(f"{value:,.0f}" for value in sorted({min(spent), max(spent)})) if spent else "–"
        about = labels.about(method.optimizer)
        source = about.get("citation") or ("This work" if method.is_plugin else "–")
        table.add(method.label, span, _in_words(_in_effect(method, method.settings)) or "–", source, new_block=True)
        if about.get("departures"):
            departures.add(method.label, about["departures"], new_block=True)
    table.notes.append(f"Shared by all: {_in_words(_in_effect(grid.methods[0], grid.context))}.")
    return [table, departures] if departures.lines else [table]


def _in_effect(method: Method, settings: dict[str, Any]) -> dict[str, Any]:
    """Without the ids, what is unset, and what the method's other settings leave without effect."""
    stored = dict.fromkeys(registry.PARTS) | next(iter(method.samples.values())).nested_settings
    idle = {"optimizer", "code", "optimizer.iterations"} if stored.get("budget") else {"optimizer", "code"}
    with suppress(InputError):  # A plugin's code is not at hand here.
        idle |= _ignored(Protocol.build(stored.get("protocol") or {}))
        idle |= _ignored(optimizer := registry.from_settings(stored))
        idle |= _ignored(getattr(optimizer, "chaotic_map", None))
    return {key: value for key, value in settings.items() if key not in idle and value not in (None, "none", [])}


def _ignored(settings: Settings | None) -> set[str]:
    return set(map(settings.key, settings.ignored())) if settings else set()


def _in_words(settings: dict[str, Any]) -> str:
    """Such as `population = 24, ψ = 0.7; chaotic map tent (λ = 0.7)`. A flag that is off is left out."""
    groups: dict[str, list[str]] = {"": []}
    for key, value in settings.items():
        group, _, name = key.removeprefix("optimizer.").rpartition(".")
        own, words = groups.setdefault(group, []), labels.symbol(name).replace("_", " ")
        if name not in _UNSTATED and value is not False:
            own.append(words if value is True else f"{words} = {labels.value_text(value)}")
    parts = [", ".join(groups.pop(""))]
    for group, own in groups.items():
        kind = settings.get(f"{group}.kind") or (group == "transfer" and labels.option_of(group, settings)) or ""
        title = f"{_TITLES.get(group, group)} {labels.value_text(kind)}".strip()
        parts.append(f"{title} ({', '.join(own)})" if own else title)
    return "; ".join(filter(None, parts))
