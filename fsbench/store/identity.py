"""A run's key, which changes when its result can, and only then."""

import ast
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from fsbench.basics.settings import Settings
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.methods import METHODS
from fsbench.optimizers.plugins.from_files import PluginFile
from fsbench.optimizers.plugins.from_objects import digest_of
from fsbench.optimizers.plugins.syntax import imports, outline
from fsbench.store import format_1

_OPTIMIZERS = "fsbench.optimizers."
# Folders that are newer than format 2. Moving a module into one of them changes no plugin's key.
_LATER_FOLDERS = re.compile(r"(from fsbench\.(?:evaluation\.)?)(?:basics|compiled|configs|models|problems|splitting)\.")


def key_of(dataset: str, optimizer: str, settings: Mapping[str, Any], checksum: str, code: str, version: int) -> str:
    """`settings` are those that count, and `version` is the evaluation's."""
    return _hash(json.dumps([dataset, optimizer, settings, checksum, code, version], sort_keys=True))


def significant(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that enter a key: all that format 1 had, and each later one unless it has its neutral value.

    The neutral value is the class's default, and at the top level None or an empty list.
    """
    kept = dict.fromkeys(format_1.TOP_LEVEL)
    kept |= {key: value for key, value in settings.items() if value not in (None, [])}
    own = plugins.classes_named(settings)
    for group in ("optimizer", "protocol", "fitness", *registry.PARTS):
        if (values := kept[group]) and group not in own:  # A plugin's new setting is a change of its code.
            neutral = _later_defaults(group, values)
            kept[group] = {name: value for name, value in values.items() if (name, value) not in neutral}
    return kept


def code_of(settings: Mapping[str, Any], plugin: plugins.Plugin | None = None) -> str:
    """What identifies the behaviour of a run's optimizer: a built-in method's revision, and any code of the user's."""
    method = settings["optimizer"]["method"]
    codes = [] if method.startswith(plugins.PREFIX) else [_revision_code(method, settings)]
    for origin in used.origins if (used := plugin and plugin.used_by(settings)) else ():
        codes.append(_file_code(origin) if isinstance(origin, PluginFile) else origin.digest)
    return codes[0] if len(codes) == 1 else _hash("\n".join(codes))


def estimator_code(estimator: Any) -> str:
    """A hash of its class and parameters, with the user's own code among them. What it has learnt does not count."""
    from sklearn.base import clone

    return digest_of(clone(estimator))


def _revision_code(method: str, settings: Mapping[str, Any]) -> str:
    revision = registry.method_class(method).revision_for(settings)
    return format_1.code(method, revision) or f"{method}@{revision}"


def _later_defaults(group: str, values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    kind: type[Settings]
    first = format_1.settings(group, values.get("method"))
    if values.keys() <= {"kind", "method", *first} or (group == "optimizer" and values.get("method") not in METHODS):
        return []
    if group == "optimizer":
        kind = registry.method_class(values["method"])
    else:
        kind = {"protocol": Protocol, "fitness": Fitness}.get(group) or registry.part_class(group, dict(values))
    later = [(declared.name, declared.default) for declared in fields(kind) if declared.name not in first]
    # Settings that were read back from JSON have lists for tuples.
    return later + [(name, list(default)) for name, default in later if isinstance(default, tuple)]


@cache
def _file_code(file: PluginFile) -> str:
    """A hash of the file, the user's modules that it imports, and fsbench's optimizer modules that it builds on."""
    texts = [outline(file.main.source), *(f"{module.name}={_outline_of(module.source)}" for module in file.helpers)]
    built_in: dict[str, str] = {}
    waiting = [module.source for module in (file.main, *file.helpers) if _outline_of(module.source)]
    while waiting:
        for name in {name.removeprefix(_OPTIMIZERS) for name in imports(waiting.pop()) if name.startswith(_OPTIMIZERS)}:
            path = Path(registry.__file__).parent / f"{name.replace('.', '/')}.py"
            if public := format_1.outline(name):
                built_in[name] = public
            elif name not in built_in and path.is_file():
                waiting.append(path.read_text(encoding="utf-8"))
                built_in[name] = outline(_without_later_folders(waiting[-1]))
    return _hash("\n".join(texts + [built_in[name] for name in sorted(built_in)]))


def _without_later_folders(source: str) -> str:
    """A built-in module with the imports that it had in format 2, in their sorted order."""
    tree = ast.parse(_LATER_FOLDERS.sub(r"\1", source))
    places = [i for i, node in enumerate(tree.body) if getattr(node, "module", "").startswith("fsbench")]
    for place, node in zip(places, sorted((tree.body[i] for i in places), key=ast.unparse), strict=True):
        tree.body[place] = node
    return ast.unparse(tree)


def _outline_of(source: str) -> str:
    try:
        return outline(source)
    except SyntaxError:  # A module that only a function imports: the run that reaches it fails, and says why.
        return ""


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
