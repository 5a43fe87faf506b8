"""The user's own configs (`--config-name`, `+experiment=NAME`), composed by Hydra and turned into a sweep.

A config then counts as if its keys had been typed, and is checked in the same way. The command line overrides it.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fsbench.basics.errors import NO_HYDRA_NODE, InputError, unknown
from fsbench.configs import catalog
from fsbench.planning import keys, overrides
from fsbench.planning.sweeps import Bundle, Sweep, combinations, listed_values

if TYPE_CHECKING:
    from fsbench.configs.defaults_lists import Composition

_PRIMARY = "config"


def is_preset_group(key: str) -> bool:
    """Whether `key` names a folder of the user's whose files set other keys, as `experiment` does."""
    is_folder = bool(re.fullmatch(r"[\w/-]+", key)) and key not in keys.defaults() and bool(catalog.options(key))
    return is_folder or key == "experiment"


def merge_configs(typed: Sweep, config_name: str | None) -> tuple[Sweep, bool]:
    """`typed` over the keys of the configs that it names, and whether those ask for a sweep themselves."""
    groups = [key for key in typed if is_preset_group(key)]
    own_primary = any((folder / f"{_PRIMARY}.yaml").is_file() for folder in catalog.folders()[:-1])
    if not (groups or config_name or own_primary):
        return typed, False
    primary = (config_name or _PRIMARY).removesuffix(".yaml")
    if not any((folder / f"{primary}.yaml").is_file() for folder in catalog.folders()):
        raise unknown("config", primary, catalog.options(""))
    for group in groups:
        for option in typed[group]:
            _require_option(group, option)

    listed = _compose(primary, {}, {}).choices
    rows = list(combinations({key: typed[key] for key in groups}))
    found = [_compose(primary, row, listed) for row in rows]
    if any(composition.interpolated for composition in found):  # Then the files depend on the options chosen.
        named = [key for key in listed if key in typed and all(v in catalog.options(key) for v in typed[key])]
        groups = list(dict.fromkeys([*groups, *named]))
        rows = list(combinations({key: typed[key] for key in groups}))
        found = [_compose(primary, row, listed) for row in rows]

    typed = {key: values for key, values in typed.items() if key not in groups}
    variables: set[str] = set()
    sweeps = [_sweep(composition, typed, variables) for composition in found]
    typed = {key: values for key, values in typed.items() if key.partition(".")[0] not in variables}
    is_sweep = any(len(values) > 1 for sweep in sweeps for values in sweep.values())
    if len(sweeps) == 1:
        return sweeps[0] | typed, is_sweep
    return _alternatives(sweeps, rows) | typed, is_sweep


def _require_option(group: str, option: Any) -> None:
    if not catalog.options(group):
        raise InputError(f"there is no {group}/{option}.yaml; name the folder that holds {group}/ with --config-dir")
    if option is not None and option not in catalog.options(group):
        raise unknown(group, option, catalog.options(group))


def _compose(primary: str, chosen: dict[str, Any], listed: dict[str, Any]) -> "Composition":
    from fsbench.configs import defaults_lists

    words = [f"{'+' * (key not in listed)}{key}='{option}'" for key, option in chosen.items() if option is not None]
    words += [f"~{key}" for key, option in chosen.items() if option is None and key in listed]
    return defaults_lists.compose(catalog.folders(), primary, words)


def _sweep(found: "Composition", typed: Sweep, variables: set[str]) -> Sweep:
    """The keys that a composed config states. `variables` gains the keys that only its interpolations use."""
    from fsbench.configs import defaults_lists

    stated, files = _stated_options(found), []
    for file in found.files:
        if file.path == _PRIMARY:  # Ours, or the user's edited copy of it: a default states nothing.
            files.append(replace(file, values={k: v for k, v in file.values.items() if not _is_default(k, v)}))
        elif file.path.partition("/")[0] not in keys.GROUPS:
            files.append(file)
    config = defaults_lists.merged(files)
    swept = _sweeper_params(config.pop("hydra", {}))
    own = config.keys() - keys.defaults().keys()
    text = repr([config, typed])
    for key in own:
        if re.search(rf"\$\{{{re.escape(str(key))}[.}}]", text):
            variables.add(key)
        elif is_preset_group(str(key)):
            raise InputError(f"a file in {key}/ must open with the line `# @package _global_`")
    config |= {key: values[0] for key, values in typed.items() if key in own & variables}

    for key, value in catalog.resolve_own_keys(config, top_level=True).items():
        if key in keys.GROUPS and isinstance(value, dict):
            stated |= {f"{key}.{name}": [entry] for name, entry in value.items() if name != "about"}
        elif key not in variables:
            stated[str(key)] = [value] if "." in str(key) else listed_values(key, value)
    if "data" in typed and "dataset" not in typed:  # A table that is typed replaces the config's, of either kind.
        stated.pop("dataset", None)
    if "dataset" in typed and "data" not in typed:
        stated = {key: values for key, values in stated.items() if key not in keys.TableKeys.names()}
    return stated | swept


def _stated_options(found: "Composition") -> Sweep:
    stated: Sweep = {}
    for group in keys.GROUPS:
        files = [file for file in found.files if file.path.startswith(f"{group}/") and file.package == group]
        files = [file for file in files if not str(file.parent).startswith(f"{group}/")]  # Not the bases of a variant.
        options = [file.path.partition("/")[2] for file in files]
        is_default = all(f.parent == _PRIMARY for f in files) and options in ([], [keys.defaults()[group]])
        if group in found.overridden or not is_default:
            stated[group] = list(options) or [None]
    return stated


def _is_default(key: str, value: Any) -> bool:
    return key in keys.defaults() and value == keys.defaults()[key]


def _sweeper_params(node: Any) -> Sweep:
    """Of Hydra's own settings, only the sweep that a config lists has a meaning here."""
    sweeper = node.get("sweeper", {}) if isinstance(node, dict) and node.keys() <= {"mode", "sweeper"} else None
    if not isinstance(sweeper, dict) or sweeper.keys() - {"params"} or not isinstance(sweeper.get("params", {}), dict):
        raise InputError(NO_HYDRA_NODE)
    return overrides.parse([f"{key}={text}" for key, text in sweeper.get("params", {}).items()])


def _alternatives(sweeps: list[Sweep], rows: list[dict[str, Any]]) -> Sweep:
    """Several configs as one swept key. They must agree on what holds for the whole command."""
    shared: Sweep = {}
    for key in (*keys.COMMAND_KEYS, "study"):
        values = [sweep.pop(key, None) for sweep in sweeps]
        if any(own != values[0] for own in values):
            raise InputError(f"{key} holds for the whole command, but the configs differ in it; give it once")
        shared |= {key: values[0]} if values[0] else {}
    return shared | {", ".join(rows[0]): [Bundle(row) for sweep in sweeps for row in combinations(sweep)]}
