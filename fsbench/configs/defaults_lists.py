"""Hydra's defaults lists: which YAML files make up a config, in which order, and under which key each is merged.

This is the only file that uses Hydra's private names. Its public `compose` returns only the merged values, and a value
that the user stated must be told from an equal default. It also needs the global state that a user's own app may hold.
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from hydra._internal.config_repository import CachingConfigRepository, ConfigRepository
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra._internal.defaults_list import create_defaults_list
from hydra._internal.sources_registry import SourcesRegistry
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from fsbench.basics.errors import NO_HYDRA_NODE, InputError
from fsbench.configs import cec_suites


@dataclass(frozen=True)
class ConfigFile:
    """`path` is as in a defaults list, and `parent` is the file that lists it. `package` is the key it goes under."""

    path: str
    parent: str | None
    package: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Composition:
    """The files in the order of merging, and each group's option.

    Attributes
    ----------
    overridden : the groups whose option was chosen by an override.
    interpolated : whether a defaults list names a file after another group's option, as in `tuned: ${dataset}`.
    """

    files: list[ConfigFile]
    choices: dict[str, Any]
    overridden: set[str]
    interpolated: bool


class _Repository(CachingConfigRepository):
    """The files, and the options that have none."""

    def load_config(self, config_path: str) -> ConfigResult | None:
        if values := cec_suites.OPTIONS.get(config_path):
            return ConfigResult("fsbench", config_path, OmegaConf.create(values), {"package": None})
        return super().load_config(config_path)


def compose(folders: Sequence[Path], primary: str, overrides: Sequence[str]) -> Composition:
    """The first of `folders` that has a file supplies it."""
    SourcesRegistry.instance().register(FileConfigSource)
    search_path = ConfigSearchPathImpl()
    for folder in folders:
        search_path.append("fsbench", f"file://{folder}")
    repository = _Repository(ConfigRepository(search_path))
    try:
        parsed = OverridesParser.create().parse_overrides(list(overrides))
        with warnings.catch_warnings():  # Without `_self_` a file overrides its defaults, which is what users mean.
            warnings.filterwarnings("ignore", message=".*missing `_self_`")
            found = create_defaults_list(repository, primary, parsed, prepend_hydra=False, skip_missing=True)
        files, interpolated = [], False
        for entry in found.defaults:
            loaded = repository.load_config(str(entry.config_path))
            assert loaded
            values = cast(dict[str, Any], OmegaConf.to_container(loaded.config))
            if not isinstance(values, dict):
                raise InputError(f"{entry.config_path}.yaml must hold keys and values, not a list")
            values.pop("defaults", None)
            files.append(ConfigFile(str(entry.config_path), entry.parent, entry.package or "", values))
            interpolated |= any("${" in str(getattr(listed, "value", "")) for listed in loaded.defaults_list or ())
    except InputError:
        raise
    except RecursionError as error:
        raise InputError(f"the defaults lists of {' '.join([primary, *overrides])} include each other") from error
    except (HydraException, OmegaConfBaseException, YAMLError, OSError, ValueError) as error:
        message = " ".join(str(error).partition("Config search path")[0].split())
        raise InputError(
            NO_HYDRA_NODE if "hydra/" in message else f"the config cannot be composed: {message}"
        ) from error
    return Composition(files, dict(found.overrides.known_choices), set(found.overrides.override_choices), interpolated)


def merged(files: Iterable[ConfigFile]) -> dict[str, Any]:
    """Later files win. Interpolations stay as they are written."""
    config = OmegaConf.create()
    for file in files:
        values = file.values
        for key in reversed(file.package.split(".") if file.package else []):
            values = {key: values}
        try:
            config.merge_with(values)
        except (OmegaConfBaseException, TypeError) as error:
            raise InputError(f"{file.path}.yaml cannot be merged: {str(error).splitlines()[0]}") from error
    return cast(dict[str, Any], OmegaConf.to_container(config))
