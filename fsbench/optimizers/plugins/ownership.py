"""Which modules are the user's own, and which belong to Python, to an installed library or to fsbench."""

import sys
import sysconfig
from pathlib import Path

_LIBRARY_FOLDERS = (Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[2])


def is_own_path(path: str) -> bool:
    resolved = Path(path).resolve()
    installed = not {"site-packages", "dist-packages"}.isdisjoint(resolved.parts)
    return not installed and not any(map(resolved.is_relative_to, _LIBRARY_FOLDERS))


def is_own_module(name: str | None) -> bool:
    """Whether the loaded module of this name is the user's. A notebook, which has no file, is."""
    if name is None or name == "__main__":
        return True
    attributes = getattr(sys.modules.get(name), "__dict__", {})
    if path := attributes.get("__file__") or next(iter(attributes.get("__path__", ())), None):
        return is_own_path(path)
    top = name.partition(".")[0]
    return top not in sys.stdlib_module_names and (top == name or is_own_module(top))
