"""Command-line words in Hydra's override grammar, turned into the values of each key."""

import argparse
import csv
import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import FloatRange, Glob, Override, QuotedString, RangeSweep
from hydra.errors import HydraException

from fsbench.basics.errors import InputError, unknown
from fsbench.configs import catalog
from fsbench.planning import keys
from fsbench.planning.sweeps import Sweep, without_float_noise

FLAGS: dict[tuple[str, ...], dict[str, Any]] = {
    ("--multirun", "-m"): {"action": "store_true"},
    ("--run", "-r"): {"action": "store_true"},
    ("--config-dir", "-cd", "--config-path", "-cp"): {"action": "append", "default": []},
    ("--config-name", "-cn"): {},
    ("--cfg", "-c"): {"choices": ["job", "all", "hydra"]},
    ("--resolve",): {"action": "store_true"},
    ("--package", "-p"): {},
    ("--shell-completion", "-sc"): {"action": "store_true"},
    ("--help", "-h", "--hydra-help"): {"action": "store_true"},
    ("--version",): {"action": "store_true"},
}
# Hydra's grammar cannot read most file and column names unquoted, so these keys are taken as typed.
_TEXT_KEYS = {*keys.PATH_KEYS, *keys.COLUMN_KEYS, "encoding", "reference", "cluster"}


def split_flags(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """The flags, and the other words."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for names, options in FLAGS.items():
        parser.add_argument(*names, **options)
    known = [name for names in FLAGS for name in names]
    for word in words:
        if word.startswith("-") and word.partition("=")[0] not in known:
            raise unknown("flag", word, known)
    try:
        return parser.parse_known_args(words)
    except argparse.ArgumentError as error:
        raise InputError(str(error)) from error


def config_location(folders: Sequence[str], name: str | None) -> tuple[tuple[Path, ...], str | None]:
    """The user's config folders, and the primary config's name in them. The name may also be a file's path."""
    found = [Path(folder).expanduser() for folder in folders]
    for folder in found:
        if not folder.is_dir():
            raise InputError(f"--config-dir must be a folder, and there is none at {folder}")
    if name:
        file = f"{name.removesuffix('.yaml')}.yaml"
        if (path := Path(file).expanduser()).is_file() and (path.is_absolute() or not found):
            found, name = [path.parent, *found], path.stem
    return tuple(dict.fromkeys(folder.resolve() for folder in found if folder.resolve() != catalog.CONF)), name


def parse(words: list[str]) -> Sweep:
    """Each key given, with its values: one, or several in a sweep."""
    texts: dict[str, str] = {}
    for word in words:
        bare = f"{word[1:].partition('=')[0]}=null" if word.startswith("~") else word.lstrip("+")
        key, equals, text = bare.partition("=")
        if not equals or not key:
            raise InputError(f"{word!r} is not of the form key=value; put quotes around a value that has spaces")
        if not text:
            raise InputError(f"{key} has no value after the =")
        texts[key] = _rejoined(key, texts[key], text) if key in texts else text
    return {key: parse_values(key, text) for key, text in texts.items()}


def parse_values(key: str, text: str) -> list[Any]:
    """The values of `key=text`."""
    if key.startswith(("hydra.", "hydra/")):
        keys.require_known(key)
    if key in keys.NAME_LISTS:
        return [[] if text == "null" else _names(text)]
    if key in _TEXT_KEYS or (key == "study" and text.endswith((".yaml", ".yml"))):
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and text[0] not in text[1:-1]:
            return [text[1:-1]]
        if key in ("data", "plugin", "study") and "," in text and not _is_file_with_a_comma(text):
            return [name for name in _names(text) if name] or [text]
        return [None if text == "null" else text]
    try:
        override = OverridesParser.create().parse_override(f"{key}={text}")
    except HydraException as error:
        keys.require_known(key)
        raise InputError(f"the value of {key} cannot be read: {text!r}; write it as a, a,b or range(1,5)") from error
    values = list(islice(_swept(key, override), keys.MAX_CELLS + 1))
    if not 0 < len(values) <= keys.MAX_CELLS:
        raise InputError(f"{key}={text} must give from 1 to {keys.MAX_CELLS:,} values")
    return [_unquoted(value) for value in values]


def _rejoined(key: str, first: str, second: str) -> str:
    """An unquoted `key={0:1,1:5}` reaches us from the shell as `key=0:1 key=1:5`."""
    entry = r"[^:,{}]+:[^:,{}]+"
    if "." not in key or not (re.fullmatch(rf"{entry}|\{{.*\}}", first) and re.fullmatch(entry, second)):
        raise InputError(f"{key} is given twice; to try several values, use -m {key}=a,b")
    return f"{{{first.strip('{}')},{second}}}"


def _names(text: str) -> list[str]:
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    names = next(csv.reader([inner], skipinitialspace=True, quotechar='"' if '"' in inner else "'"), [])
    return [name.strip() for name in names]


def _is_file_with_a_comma(text: str) -> bool:
    try:
        return any(Path(name).expanduser().exists() for name in (text, text.rpartition("#")[0] or text))
    except (OSError, RuntimeError):  # A long list is no file name.
        return False


def _swept(key: str, override: Override) -> Iterator[Any]:
    value = override.value()
    if isinstance(value, Glob):
        return iter(value.filter(list(catalog.options(key))))
    if override.is_interval_sweep():
        raise InputError(f"{key} cannot be swept over an interval; list the values or use range()")
    if isinstance(value, RangeSweep):
        bounds: list[Any] = [value.start, value.stop, value.step]
        if not value.step or not all(map(math.isfinite, bounds)):
            raise InputError(f"the range of {key} needs finite bounds and a step other than 0")
        if isinstance(value.range(), FloatRange):  # In decimals, so that range(0.1,0.5,0.1) holds 0.3 as it is typed.
            return FloatRange(*(Decimal(repr(without_float_noise(bound))) for bound in bounds))
        return iter(value.range())
    if override.is_sweep_override():
        return iter(override.sweep_iterator())
    return iter(value if key in keys.GROUPS and isinstance(value, list) else [value])


def _unquoted(value: Any) -> Any:
    if isinstance(value, dict):
        return {_unquoted(key): _unquoted(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_unquoted(entry) for entry in value]
    return value.text if isinstance(value, QuotedString) else value
