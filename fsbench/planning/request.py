"""The keys that ask for one cell, and which of them wins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fsbench.basics.errors import InputError
from fsbench.basics.settings import Settings, validated
from fsbench.configs import catalog
from fsbench.planning import keys

_S = TypeVar("_S", bound=Settings)


@dataclass
class Request:
    """The keys that ask for one cell, weakest first.

    Attributes:
        background: A study's `settings`. They give way to what an optimizer brings, and count only where they apply.
        given: Each of these must apply, or it is refused.
        overrides: The user's keys for a whole study. They count only where they apply.
        applied: Filled with the keys that took effect.
        in_study: Whether the cell belongs to a study, where every table keeps a benchmark's conventions.
        interpolated: By group and option, the values of the `${...}` settings in the options' files.
    """

    background: Mapping[str, Any] = field(default_factory=dict)
    given: Mapping[str, Any] = field(default_factory=dict)
    overrides: Mapping[str, Any] = field(default_factory=dict)
    applied: set[str] = field(default_factory=set)
    in_study: bool = False
    interpolated: Mapping[tuple[str, str], Mapping[str, Any]] = field(default_factory=dict)

    def get(self, key: str, brought: Mapping[str, Any] | None = None) -> Any:
        self.applied.add(key)
        return self.peek(key, brought)

    def peek(self, key: str, brought: Mapping[str, Any] | None = None) -> Any:
        """Like `get`, but the key does not count as applied."""
        layers = (self.overrides, self.given, brought or {}, self.background, keys.defaults())
        return next(layer[key] for layer in layers if key in layer)

    def option(self, group: str, brought: Mapping[str, Any] | None = None) -> str:
        return validated(group, self.get(group, brought), str)

    def stated(self, key: str) -> bool:
        """Whether the user or the study gave `key` a value. A dotted key counts under its own name only."""
        layers = (self.overrides, self.given, self.background)
        return next((layer[key] is not None for layer in layers if key in layer), False)

    def values(self, group: str, option: str) -> dict[str, Any]:
        """The settings of an option, with its defaults list and interpolations resolved."""
        return {**catalog.values(group, option), **self.interpolated.get((group, option), {})}

    def settings(self, group: str) -> dict[str, Any]:
        merged = {**self.background, **self.given, **self.overrides}
        return {key.removeprefix(f"{group}."): value for key, value in merged.items() if key.startswith(f"{group}.")}

    def build(self, kind: type[_S], values: Mapping[str, Any], ignored: Mapping[str, str] | None = None) -> _S:
        """An object of `kind` from its option's `values` and the dotted keys of its group."""
        asked = self.settings(kind.group)
        asked = {name: asked[name] for name in asked if name in kind.names() or kind.key(name) in self.given}
        built = kind.build({**values, **asked})
        without_effect = {**built.ignored(), **(ignored or {})}
        for name in asked.keys() & without_effect.keys():
            self.refuse(kind.key(name), without_effect[name])
            del asked[name]
            built = kind.build({**values, **asked})
        self.applied.update(map(kind.key, asked))
        return built

    def refuse(self, key: str, reason: str) -> None:
        """Raise if `key`, or a dotted key under it, was given."""
        for given, value in self.given.items():
            if not _is_unset(value) and (given == key or given.startswith(f"{key}.")):
                raise InputError(f"{given} would be ignored, since {reason}; leave it out")


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, list) and not value)
