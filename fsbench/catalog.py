"""The options of each config group, read from `conf/` without Hydra so that the library can use them too."""

from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, cast

from omegaconf import OmegaConf

from fsbench.errors import unknown

_PACKAGE = Path(__file__).parent
# A wheel carries the folder as `fsbench.conf`; a checkout has it at the top level.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


@cache
def options(group: str) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (CONF / group).glob("*.yaml")))


def load(group: str, option: str) -> dict[str, Any]:
    """One option's YAML file as plain values. Its `about` entry describes it and never affects a result."""
    return deepcopy(_load(group, option))


def values(group: str, option: str) -> dict[str, Any]:
    """The option's settings alone."""
    return {key: deepcopy(value) for key, value in _load(group, option).items() if key != "about"}


def read_yaml(path: Path) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(OmegaConf.load(path), resolve=True))


@cache
def _load(group: str, option: str) -> dict[str, Any]:
    if option not in options(group):
        raise unknown(group, option, options(group))
    return read_yaml(CONF / group / f"{option}.yaml")
