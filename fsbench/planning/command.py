"""From what the user typed or passed to the keys of the whole command and the sweep that it runs."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.planning import config_files, keys, overrides, own_tables
from fsbench.planning.sweeps import Bundle, Sweep


def split_command(words: list[str]) -> tuple[keys.Command, Sweep]:
    """The keys that hold for the whole command, and the rest."""
    flags, words = overrides.split_flags(words)
    folders, name = overrides.config_location(flags.config_dir, flags.config_name)
    with catalog.searching(folders):
        return split_sweep(overrides.parse(words), folders, name, multirun=flags.multirun)


def split_sweep(
    sweep: Sweep,
    folders: tuple[Path, ...],
    config_name: str | None,
    *,
    multirun: bool,
    defaults: Mapping[str, Any] | None = None,
) -> tuple[keys.Command, Sweep]:
    """Like `split_command`, for values that are parsed already. Without `multirun`, a key takes one value.

    `defaults` replace those of `conf/config.yaml` for the keys of the whole command.
    """
    with catalog.searching(folders):
        sweep, config_sweeps = config_files.merge_configs(dict(sweep), config_name)
    for key, values in sweep.items():
        bundles = [value for value in values if isinstance(value, Bundle)]
        for name in [name for bundle in bundles for name in bundle] if bundles else [key]:
            keys.require_known(name)
    for key in sweep.keys() & keys.PATH_KEYS:
        sweep[key] = [_interpolated_path(key, value, sweep) for value in sweep[key]]
    if "data" in sweep:
        sweep["data"] = own_tables.expand(sweep["data"])
    plugin = [source for source in sweep.pop("plugin", []) if source is not None]

    several = multirun or config_sweeps or any(sweep.get("study", []))
    for key, values in sweep.items():
        if len(values) > 1 and key in keys.COMMAND_KEYS:
            raise InputError(f"{key} holds for the whole command and cannot be swept")
        if len(values) > 1 and not several:
            raise InputError(f"{key} has several values; add -m to run each of them")
    if not several and sweep.get("data", [None])[0] is not None and sweep.get("dataset", [None])[0] is not None:
        raise InputError("dataset would be ignored, since data names the table; leave it out, or add -m to run both")
    defaults = {**keys.defaults(), **(defaults or {})}
    command = {name: sweep.pop(name, [defaults[name]])[0] for name in keys.COMMAND_KEYS}
    return keys.Command.build(command | {"plugin": plugin, "config_dirs": folders}), sweep


def _interpolated_path(key: str, value: Any, sweep: Sweep) -> Any:
    """A path may refer to the environment and to any key that is not swept. A group stands for its option's name."""
    if not isinstance(value, str) or "${" not in value or os.path.exists(value):  # noqa: PTH110 (it never raises)
        return value
    context = {name: default for name, default in keys.defaults().items() if name not in sweep}
    context |= {name: own[0] for name, own in sweep.items() if len(own) == 1 and isinstance(own[0], str | int | float)}
    needed = {name: entry for name, entry in context.items() if "." not in name and name in value}
    return str(catalog.resolved(needed | {key: value})[key])
