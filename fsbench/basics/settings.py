"""Frozen settings whose types and ranges are declared once, beside their defaults."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Self, Union, dataclass_transform, get_args, get_origin, get_type_hints

from fsbench.basics.errors import InputError, unknown

_BOUNDS = {
    "low": (operator.ge, "at least"),
    "above": (operator.gt, "above"),
    "high": (operator.le, "at most"),
    "below": (operator.lt, "below"),
}
_WORDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text", NoneType: "null"}
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def setting(
    default: Any = MISSING,
    *,
    low: float | None = None,
    high: float | None = None,
    above: float | None = None,
    below: float | None = None,
) -> Any:
    """Declare a numeric setting's default and range.

    Parameters
    ----------
    default : number or None, optional
        Without one, the setting must be given.
    low, high : float, optional
        Bounds that the value may equal.
    above, below : float, optional
        Bounds that it may not equal.
    """
    bounds = {"low": low, "above": above, "high": high, "below": below}
    return field(default=default, metadata={name: bound for name, bound in bounds.items() if bound is not None})


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True, kw_only=True)
class Settings:
    """A subclass is a frozen, keyword-only dataclass that refuses a wrong type or a value out of range."""

    group: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for declared in fields(self):
            name = declared.name
            value = validated(self.key(name), getattr(self, name), _hints(type(self))[name], **declared.metadata)
            object.__setattr__(self, name, value)
        self.check()

    def check(self) -> None:
        """Raise `InputError` for settings that are wrong together."""

    def ignored(self) -> dict[str, str]:
        """The settings that the others leave without effect, each with the reason. Giving one is refused."""
        return {}

    @classmethod
    def key(cls, name: str) -> str:
        return f"{cls.group}.{name}" if cls.group else name

    @classmethod
    def names(cls) -> list[str]:
        return [declared.name for declared in fields(cls)]

    @classmethod
    def build(cls, values: Mapping[str, Any]) -> Self:
        """Like the constructor, but a misspelt or missing name is an `InputError`."""
        for name in values:
            if name not in cls.names():
                raise unknown("key", cls.key(name), map(cls.key, cls.names()))
        for declared in fields(cls):
            if declared.name not in values and declared.default is MISSING and declared.default_factory is MISSING:
                raise InputError(f"{cls.key(declared.name)} must be given")
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.names()}


def validated(name: str, value: Any, kind: Any, **bounds: float) -> Any:
    """`value` as a plain value of type `kind`, so that `1` and `1.0` give one run."""
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    for choice in choices:
        if isinstance(value, list) and (get_origin(choice) or choice) is tuple:  # YAML has only lists.
            return tuple(value)
        if not _is_a(value, choice):
            continue
        if choice not in (int, float):
            return value
        if all(_BOUNDS[side][0](value, bound) for side, bound in bounds.items()):
            return choice(value)
    raise InputError(f"{name} must be {' or '.join(_in_words(choice, bounds) for choice in choices)}, not {value!r}")


def _is_a(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if kind is int:
        return isinstance(value, Integral) and not isinstance(value, bool)
    if kind is float:
        return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    return kind is Any or isinstance(value, get_origin(kind) or kind)


def _in_words(kind: Any, bounds: Mapping[str, float]) -> str:
    if get_origin(kind) is Literal:
        return "one of " + ", ".join(map(str, get_args(kind)))
    words = _WORDS.get(kind) or f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"
    if kind in (int, float) and bounds:
        return f"{words} ({' and '.join(f'{_BOUNDS[side][1]} {bound:,}' for side, bound in bounds.items())})"
    return words
