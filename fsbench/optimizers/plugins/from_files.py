"""A plugin's file with the user's own modules that it imports, held as text and run from that text.

The text travels with each run, so workers need no shared disk, and a file that is edited meanwhile changes nothing.
Each version is imported under a package name of its own, so that Python never serves an older one from `sys.modules`.
"""

import builtins
import hashlib
import importlib
import importlib.util
import linecache
import sys
import tokenize
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from fsbench.basics.errors import InputError
from fsbench.optimizers.plugins.ownership import is_own_path
from fsbench.optimizers.plugins.syntax import imports


class ModuleText(NamedTuple):
    """One module. `folders` is where a package's submodules lie, and None for a plain module."""

    name: str
    path: str
    source: str
    folders: tuple[str, ...] | None = None

    @property
    def package(self) -> str:
        return self.name.rpartition(".")[0] if self.folders is None else self.name


@dataclass(frozen=True)
class PluginFile:
    """`main` is the file that the user named, and `helpers` are the user's modules that it imports, at any remove."""

    main: ModuleText
    helpers: tuple[ModuleText, ...] = ()

    @classmethod
    def read(cls, path: str) -> "PluginFile":
        file = Path(path).expanduser()
        main = ModuleText(file.stem.replace(".", "_"), path, _read(file))
        folder, found, waiting = str(file.resolve().parent), dict[str, ModuleText | None](), [main]
        importlib.invalidate_caches()
        while waiting:
            module = waiting.pop()
            with suppress(SyntaxError, ValueError):  # Running the module reports it, with the line.
                for name in imports(module.source, module.package):
                    parts = name.split(".")
                    for prefix in (".".join(parts[: i + 1]) for i in range(len(parts))):
                        if prefix not in found and prefix != main.name:
                            found[prefix] = helper = _find(prefix, folder, found.get(prefix.rpartition(".")[0]))
                            waiting += [helper] if helper else []
        return cls(main, tuple(helper for name in sorted(found) if (helper := found[name])))

    @property
    def label(self) -> str:
        return self.main.path

    @property
    def paths(self) -> set[str]:
        return {module.path for module in (self.main, *self.helpers)}

    def offered(self) -> list[type]:
        """The classes that the main file defines."""
        module = self._import()
        return [kind for kind in _classes_in(module) if kind.__module__ == module.__name__]

    @cached_property
    def _package(self) -> str:
        return f"_fsbench_plugin_{hashlib.sha256(ascii([self.main, self.helpers]).encode()).hexdigest()[:16]}"

    def _import(self) -> ModuleType:
        if self._package not in sys.modules:
            sys.meta_path.insert(0, _Importer(self._package, [self.main, *self.helpers]))
        return importlib.import_module(f"{self._package}.{self.main.name}")


class _Importer:
    """Serves `modules` under `package`, and redirects their imports of each other there."""

    def __init__(self, package: str, modules: Sequence[ModuleText]) -> None:
        self._package, self._own = package, {module.name for module in modules[1:]}
        self._modules = {f"{package}.{module.name}": module for module in modules}
        self._modules[package] = ModuleText("", "<plugin>", "", ())
        self._main = modules[0].name

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        text = self._modules[name]
        spec = ModuleSpec(name, self, origin=text.path)  # type: ignore[arg-type]
        spec.submodule_search_locations = None if text.folders is None else list(text.folders)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        text = self._modules[module.__name__]
        module.__dict__.update(__file__=text.path, __builtins__=vars(builtins) | {"__import__": self._import})
        # Tracebacks then quote the text that ran, even on a worker that has no such file.
        linecache.cache[text.path] = (len(text.source), None, text.source.splitlines(keepends=True), text.path)
        exec(compile(text.source, text.path, "exec"), module.__dict__)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if top == "importlib" and not level:
            module = builtins.__import__(name, globals, locals, fromlist)
            return _RedirectedImportlib(self._import_module) if module is importlib else module
        # A helper may import the main file. If the main file imports its own name, it means a library of that name.
        from_helper = (globals or {}).get("__name__") != f"{self._package}.{self._main}"
        if level or not (top in self._own or (top == self._main and from_helper)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self._package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self._package}.{top}"]

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        own = name.partition(".")[0] in self._own
        return importlib.import_module(f"{self._package}.{name}" if own else name, package)


class _RedirectedImportlib:
    """What a plugin gets for `importlib`, whose `import_module` would otherwise bypass the plugin's text."""

    def __init__(self, import_module: Callable[..., ModuleType]) -> None:
        self.import_module = import_module

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib, name)


def _find(name: str, folder: str, parent: ModuleText | None) -> ModuleText | None:
    """The user's module of this name, looked for as a script in `folder` would, without running anything."""
    if "." in name:
        # By its last part alone: for a dotted name Python expects the parent to be imported.
        spec = parent and parent.folders and PathFinder.find_spec(name.rpartition(".")[2], list(parent.folders))
    elif not name or name in sys.stdlib_module_names or name == "fsbench":
        return None
    else:
        spec = PathFinder.find_spec(name, [folder, *sys.path])
        if spec is None and name != "__main__":
            with suppress(ValueError):
                spec = importlib.util.find_spec(name)  # An editable install has a finder of its own.
    if not spec:
        return None
    # A folder without __init__.py lists its paths lazily, from sys.path; `_path` is what was found here.
    locations: Any = spec.submodule_search_locations
    folders = None if locations is None else tuple(getattr(locations, "_path", locations))
    if spec.origin is None:
        return ModuleText(name, folders[0], "", folders) if folders and all(map(is_own_path, folders)) else None
    beside = Path(spec.origin).parent == Path(folder)
    if spec.origin.endswith(".py") and (beside or is_own_path(spec.origin)):
        return ModuleText(name, spec.origin, _read(Path(spec.origin)), folders)
    return None


def _read(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise InputError(f"plugin {path} cannot be read: {error}") from error


def _classes_in(module: ModuleType) -> list[type]:
    return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, type)))
