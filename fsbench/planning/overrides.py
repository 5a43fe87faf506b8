"""Command-line words in Hydra's override grammar, turned into the values of each key."""

import csv
import math
from collections.abc import Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override, QuotedString
from hydra.errors import HydraException

from fsbench import catalog
from fsbench.errors import InputError, unknown
from fsbench.planning import keys

Sweep = dict[str, list[Any]]

# Hydra's grammar cannot read most file and column names unquoted, so these keys are taken as typed.
_TEXT_KEYS = {
    *("data", "target", "groups", "time", "encoding", "test_data"),
    *("plugin", "reference", "cluster", "runs_dir", "reports_dir", "archives_dir", "data_dir"),
}
_NAME_LISTS = {"drop", "keep", "force"}
_MULTIRUN = ("-m", "--multirun")


def parse(words: list[str]) -> Sweep:
    """Each key given, with its values: one, or several in a sweep."""
    multirun = any(word in _MULTIRUN for word in words)
    sweep: Sweep = {}
    for word in words:
        if word in _MULTIRUN:
            continue
        if word.startswith("-"):
            raise unknown("flag", word, [*_MULTIRUN, "--help", "--version"])
        key, equals, text = (f"{word[1:]}=null" if word.startswith("~") else word.lstrip("+")).partition("=")
        if not equals or not key:
            raise InputError(f"{word!r} is not of the form key=value; put quotes around a value that has spaces")
        keys.require_known(key)
        if key in sweep:
            raise InputError(f"{key} is given twice; to try several values, use -m {key}=a,b")
        if not text:
            raise InputError(f"{key} has no value after the =")
        sweep[key] = _values(key, text, multirun)
    for key, values in sweep.items():
        if len(values) > 1 and key in keys.Command.names():
            raise InputError(f"{key} holds for the whole command and cannot be swept")
        if len(values) > 1 and not multirun and "study" not in sweep:
            raise InputError(f"{key} has several values; add -m to run each of them")
    return sweep


def combinations(sweep: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    if (count := math.prod(map(len, sweep.values()))) > keys.MAX_CELLS:
        raise InputError(f"the sweep has {count:,} combinations, and the limit is {keys.MAX_CELLS:,}; split it")
    return (dict(zip(sweep, values, strict=True)) for values in product(*sweep.values()))


def _values(key: str, text: str, multirun: bool) -> list[Any]:
    if key in _NAME_LISTS:
        inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        names = next(csv.reader([inner], skipinitialspace=True, quotechar='"' if '"' in inner else "'"), [])
        return [[name.strip() for name in names]]
    if key in _TEXT_KEYS or (key == "study" and text.endswith((".yaml", ".yml"))):
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
            return [text[1:-1]]
        if key == "data" and multirun and not Path(text).expanduser().exists():
            return list(text.split(","))
        return [None if text == "null" else text]
    try:
        override = OverridesParser.create().parse_override(f"{key}={text}")
    except HydraException as error:
        raise InputError(f"the value of {key} cannot be read: {text!r}; write it as a, a,b or range(1,5)") from error
    values = list(islice(_swept(key, override), keys.MAX_CELLS + 1))
    if not 0 < len(values) <= keys.MAX_CELLS:
        raise InputError(f"{key}={text} must give from 1 to {keys.MAX_CELLS:,} values")
    return [value.text if isinstance(value, QuotedString) else value for value in values]


def _swept(key: str, override: Override) -> Iterator[Any]:
    value = override.value()
    if isinstance(value, Glob):
        return iter(value.filter(list(catalog.options(key))))
    if override.is_interval_sweep():
        raise InputError(f"{key} cannot be swept over an interval; list the values or use range()")
    if override.is_sweep_override():
        return iter(override.sweep_iterator())
    return iter(value if key in keys.GROUPS and isinstance(value, list) else [value])
