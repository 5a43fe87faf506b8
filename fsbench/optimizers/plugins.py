"""Optimizers from a user's own file."""

import linecache
import re
import sys
import traceback
from functools import cache
from types import ModuleType

from fsbench.errors import InputError
from fsbench.optimizers.base import Optimizer
from fsbench.spec import Plugin

PREFIX = "plugin:"


@cache
def optimizers(plugin: Plugin) -> dict[str, type[Optimizer]]:
    """The file's optimizers by id: `HillClimber` is `hill_climber`. Names that start with `_` are left out."""
    module = ModuleType(f"_fsbench_plugin_{abs(hash(plugin))}")
    module.__file__ = plugin.path
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    # Tracebacks then quote the text that ran, even on a worker that has no such file.
    linecache.cache[plugin.path] = (len(plugin.source), None, plugin.source.splitlines(keepends=True), plugin.path)
    try:
        exec(compile(plugin.source, plugin.path, "exec"), module.__dict__)
    except Exception as error:
        raise InputError(f"the plugin cannot be loaded: {describe(error, plugin)}") from error
    found = {
        re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind.__name__).lower(): kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Optimizer)
        if kind.__module__ == module.__name__ and not kind.__name__.startswith("_")
    }
    if not found:
        raise InputError(f"plugin {plugin.path} defines no subclass of fsbench.Optimizer")
    return found


def describe(error: BaseException, plugin: Plugin | None) -> str:
    """The error on one line, with the line of the plugin at which it arose."""
    words = f"{type(error).__name__}: {' '.join(str(error).split())}"
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if plugin and frame.filename == plugin.path]
    return f"{words} (at {own[-1].filename}, line {own[-1].lineno}: {own[-1].line})" if own else words
