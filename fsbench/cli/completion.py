"""Shell completion, with Hydra's commands: `eval "$(fsbench -sc install=bash)"`."""

import glob
import os
import re
import shlex
from contextlib import suppress

from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.planning import keys, overrides
from fsbench.planning.interpolation import cell_config
from fsbench.planning.request import Request
from fsbench.planning.resolve import optimizer_definition

_BASH = {
    "install": """\
_fsbench() { COMPREPLY=($(COMP_LINE=$COMP_LINE fsbench -sc query=bash)); }
COMP_WORDBREAKS=${COMP_WORDBREAKS//=}
complete -o nospace -o default -F _fsbench fsbench""",
    "uninstall": "complete -r fsbench",
}
_FISH = {
    "install": "complete -c fsbench -x -a '(env COMP_LINE=(commandline -cp) fsbench -sc query=fish)'",
    "uninstall": "complete -e -c fsbench",
}
_SHELLS = {"bash": _BASH, "zsh": _BASH, "fish": _FISH}  # Zsh takes Bash's after `bashcompinit`.


def complete(words: list[str]) -> None:
    """Print the script that installs or removes completion, or the candidates for the line in `COMP_LINE`."""
    action, _, shell = (words[0] if len(words) == 1 else "").partition("=")
    if action not in ("install", "uninstall", "query") or shell not in _SHELLS:
        raise InputError(f"-sc takes install=SHELL or uninstall=SHELL, where SHELL is one of {', '.join(_SHELLS)}")
    if action == "query":
        print(*candidates(os.environ.get("COMP_LINE", "")), sep="\n" if shell == "fish" else " ")
    else:
        print(_SHELLS[shell][action])


def candidates(line: str) -> list[str]:
    """The words that the last one in `line` may become."""
    before, last = re.fullmatch(r"(.*?)(\S*)", line, re.DOTALL).groups()  # type: ignore[union-attr]
    with suppress(ValueError):  # A line that is still wrong has no candidates.
        flags, words = overrides.split_flags(shlex.split(before)[1:])
        with catalog.searching(overrides.config_location(flags.config_dir, None)[0]):
            return [word for word in _words(last, words) if word.startswith(last)]
    return []


def _words(last: str, earlier: list[str]) -> list[str]:
    if last.startswith("-"):
        return [names[0] for names in overrides.FLAGS]
    prefix, key = last[: len(last) - len(last.lstrip("+~"))], last.lstrip("+~").partition("=")[0]
    if "=" in last:
        start = last[: max(last.rfind("="), last.rfind(",")) + 1]
        if key in keys.PATH_KEYS:
            return [start + str(path) + "/" * os.path.isdir(path) for path in _paths(last[len(start) :])]  # noqa: PTH112
        return [start + option for option in catalog.options(key)] if key else []
    if "." in key:
        return [f"{prefix}{name}=" for name in _settings(earlier)]
    presets = {path.parent.name for folder in catalog.folders() for path in folder.glob("*/*.yaml")} - set(keys.GROUPS)
    dotted = [f"{group}." for group in keys.GROUPS if group != "study" and key == group]
    names = [*(f"{name}=" for name in [*keys.defaults(), *sorted(presets)]), *dotted]
    return [prefix + name for name in names]


def _paths(start: str) -> list[str]:
    return sorted(glob.glob(f"{glob.escape(start)}*"))  # noqa: PTH207 (the text must stay as it was typed)


def _settings(earlier: list[str]) -> list[str]:
    """The dotted keys of the options chosen so far."""
    pairs = (word.lstrip("+").partition("=") for word in earlier)
    request = Request(given={key: text.partition(",")[0] for key, _, text in pairs if key in keys.GROUPS})
    _, brought = optimizer_definition(request, None)
    config = cell_config(request, brought, None)
    settable = {group: config[group] or {} for group in keys.GROUPS if group not in ("study", "dataset")}
    return [
        f"{group}.{name}" for group, values in settable.items() for name in values if name not in ("method", "kind")
    ]
