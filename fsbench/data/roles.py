"""The part that each of a sheet's columns plays."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Self

from fsbench.basics.errors import InputError
from fsbench.data.options import ReadOptions
from fsbench.data.readers.header import Header

_EXCLUSIVE = [
    *(("target", other) for other in ("event", "weights", "groups", "time", "drop")),
    *(("event", other) for other in ("weights", "groups", "time", "drop")),
    ("keep", "drop"),
]


@dataclass(frozen=True, kw_only=True)
class Roles:
    """Positions in a sheet. A column without a role is a feature, unless it turns out to be a date or an identifier.

    Attributes
    ----------
    event_value : str or None
        What marks an event in the column `event`, if the user has said so.
    kept : set of int
        Features that are taken as they are written.
    forced : set of int
        Features that are read like any other, but never left out.
    find_groups, find_time : bool
        Whether to look for related rows, and for an order in time.
    """

    target: int
    event: int | None = None
    event_value: str | None = None
    weights: int | None = None
    groups: int | None = None
    time: int | None = None
    dropped: Set[int] = frozenset()
    kept: Set[int] = frozenset()
    forced: Set[int] = frozenset()
    find_groups: bool = True
    find_time: bool = True

    @classmethod
    def named(cls, header: Header, options: ReadOptions, infer: bool) -> Self:
        def find(key: str, name: str | None) -> int | None:
            return None if name is None or _is_switched_off(name) else header.find(key, name)

        event, event_value = _split_event(header, options.event)
        roles = cls(
            target=_find_target(header, options.target),
            event=None if event is None else header.find("event", event),
            event_value=event_value,
            weights=None if options.weights is None else header.find("weights", options.weights),
            groups=find("groups", options.groups),
            time=find("time", options.time),
            dropped={header.find("drop", name) for name in options.drop},
            kept={header.find("keep", name) for name in options.keep},
            find_groups=infer and not _is_switched_off(options.groups),
            find_time=infer and not _is_switched_off(options.time),
        )
        named: dict[str, Set[int | None]] = {"keep": roles.kept, "drop": roles.dropped}
        named |= {key: {getattr(roles, key)} - {None} for key in ("target", "event", "weights", "groups", "time")}
        for one, other in _EXCLUSIVE:
            for position in named[one] & named[other]:
                raise InputError(f"column {header.names[position or 0]!r} is named by both {one} and {other}")
        return roles

    @property
    def outcome(self) -> list[int]:
        """The columns that make up the target."""
        return [self.target] if self.event is None else [self.target, self.event]


def _find_target(header: Header, target: str | None) -> int:
    names = {name.casefold() for name in header.names.values()}
    parts = [part.strip() for part in str(target).strip("[]").split(",")]
    if len(parts) > 1 and str(target).casefold() not in names and all(part.casefold() in names for part in parts):
        raise InputError(
            f"target={target} names {len(parts)} columns, and there can be one target; for a survival time and "
            f"whether it ended in the event, write target={parts[0]} event={parts[1]}"
        )
    return header.find_target(target)


def _split_event(header: Header, event: str | None) -> tuple[str | None, str | None]:
    """The column, and the value after a colon that is not part of its name."""
    if event is None or ":" not in event or event.casefold() in (name.casefold() for name in header.names.values()):
        return event, None
    column, _, value = event.rpartition(":")
    return column, value


def _is_switched_off(value: str | None) -> bool:
    return value is not None and str(value).casefold() == "none"
