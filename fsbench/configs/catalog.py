"""The options of each config group: the YAML files in `conf/` and in the folders given with `--config-dir`.

Hydra is imported only for an option that has a defaults list, so the library otherwise works without it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, cast

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from fsbench.basics.errors import InputError, unknown
from fsbench.configs import cec_suites

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder as `fsbench.conf`; a checkout has it at the top level.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
# A study reads dozens of built-in files, and OmegaConf is slow. They are written so that both read them alike.
_QUICK_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

_user_folders: tuple[Path, ...] = ()


@contextmanager
def searching(folders: Sequence[Path]) -> Iterator[None]:
    """Within this block, the options in the user's `folders` count too."""
    before = _user_folders
    _search(tuple(folders))
    try:
        yield
    finally:
        _search(before)


def folders() -> tuple[Path, ...]:
    """Where config files are looked for, the user's folders first."""
    return (*_user_folders, CONF)


@cache
def options(group: str) -> tuple[str, ...]:
    files = [path for folder in folders() for path in (folder / group).glob("[!.]*.yaml")]
    files += [path for path in map(Path, cec_suites.OPTIONS) if path.parent.name == group]
    return tuple(sorted({path.stem for path in files}))


def path(group: str, option: str) -> Path:
    """The option's file. A user's file cannot take a built-in option's name, under which results are reported."""
    if option not in options(group):
        raise unknown(group, option, options(group))
    first, *others = (file for folder in folders() if (file := folder / group / f"{option}.yaml").is_file())
    if others and others[-1].is_relative_to(CONF) and first.read_bytes() != others[-1].read_bytes():
        raise _name_is_taken(first, group)
    return first


def _name_is_taken(file: Path, group: str) -> InputError:
    return InputError(f"{file} has the name of a built-in {group}; rename it, and put `defaults: [{file.stem}]` in it")


def load(group: str, option: str) -> dict[str, Any]:
    """One option as plain values, merged over its defaults list. Its `about` entry never affects a result."""
    return deepcopy(_load(group, option))


def values(group: str, option: str) -> dict[str, Any]:
    """The option's settings alone."""
    return {key: deepcopy(value) for key, value in _load(group, option).items() if key != "about"}


@cache
def is_interpolated(group: str, option: str) -> bool:
    return option in options(group) and "${" in repr(values(group, option))


@cache
def defaults() -> dict[str, Any]:
    """Each top-level key's default, and each group's default option."""
    config = read_yaml(CONF / "config.yaml")
    choices = [entry for entry in config.pop("defaults") if isinstance(entry, dict)]
    return {group: option for entry in choices for group, option in entry.items()} | config


def read_yaml(file: Path) -> dict[str, Any]:
    """The file's keys and values, with interpolations as they are written."""
    try:
        if file.is_relative_to(CONF):
            config = yaml.load(file.read_bytes(), _QUICK_LOADER) or {}
        else:
            config = OmegaConf.to_container(OmegaConf.load(file))
    except (OSError, ValueError, yaml.YAMLError, OmegaConfBaseException) as error:
        raise InputError(f"{file} cannot be read: {' '.join(str(error).split())}") from error
    if not isinstance(config, dict):
        raise InputError(f"{file} must hold keys and values, not a list")
    return cast(dict[str, Any], config)


def resolve_own_keys(config: dict[str, Any], *, top_level: bool = False) -> dict[str, Any]:
    """Resolve a file's references to its own keys. Those to a run's settings, such as `${optimizer.psi}`, remain.

    In a `top_level` config, the file's keys are a run's settings wherever they have the same names.
    """
    settings = "|".join(key for key in defaults() if top_level or key not in config)
    reference = re.compile(rf"(?<!\\)\$\{{(?=({settings})[.}}])")

    def escaped(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: escaped(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return [escaped(entry) for entry in value]
        return reference.sub(r"\\${", value) if isinstance(value, str) else value

    copy = escaped(config)  # It also parts what YAML's aliases share.
    return resolved(copy) if "${" in repr(config) else copy


def resolved(config: dict[str, Any]) -> dict[str, Any]:
    """`config` with every `${...}` replaced by its value."""
    if "${now:" in repr(config):
        from hydra.core.utils import setup_globals

        setup_globals()
    try:
        return cast(dict[str, Any], OmegaConf.to_container(OmegaConf.create(config), resolve=True))
    except (OmegaConfBaseException, RecursionError) as error:
        where = getattr(error, "full_key", None) or "an interpolation"
        raise InputError(f"{where} cannot be resolved: {str(error).splitlines()[0]}") from error


def _search(user_folders: tuple[Path, ...]) -> None:
    global _user_folders
    if user_folders != _user_folders:
        _user_folders = user_folders
        for cached in (options, is_interpolated, _load):
            cached.cache_clear()


@cache
def _load(group: str, option: str) -> dict[str, Any]:
    if function := cec_suites.OPTIONS.get(f"{group}/{option}"):
        for file in (file for folder in _user_folders if (file := folder / group / f"{option}.yaml").is_file()):
            if function | read_yaml(file) != function:
                raise _name_is_taken(file, group)
        return function
    config = read_yaml(path(group, option))
    if isinstance(config.get("defaults"), list):
        config = _extended(group, option, config)
    return resolve_own_keys(config) if group == "study" else config


def _extended(group: str, option: str, own: dict[str, Any]) -> dict[str, Any]:
    """An option over those in its defaults list. Options of other groups in that list are the ones it brings."""
    from fsbench.configs import defaults_lists

    found = defaults_lists.compose(folders()[::-1], "config", [f"{group}='{option}'"])
    files = [file for file in found.files if file.path.startswith(f"{group}/")]
    for file in (file for file in files if file.path not in cec_suites.OPTIONS):
        path(group, file.path.partition("/")[2])
    config = defaults_lists.merged(files).get(group, {})
    for key, choice in found.choices.items():
        other = key.partition("@")[0]
        if other != group and (key in found.overridden or "@" in key):
            config[other] = choice
    if "label" not in own.get("about", {}):  # A variant is not reported under the name of its base.
        config.get("about", {}).pop("label", None)
    return config
