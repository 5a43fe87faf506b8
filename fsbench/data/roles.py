"""The part that each of a sheet's columns plays."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Self

from fsbench.basics.errors import InputError
from fsbench.data.options import ReadOptions
from fsbench.data.readers.header import Header


@dataclass(frozen=True, kw_only=True)
class Roles:
    """Positions in a sheet. A column without a role is a feature, unless it turns out to be a date or an identifier.

    Attributes
    ----------
    kept : set of int
        Features that are taken as they are written.
    forced : set of int
        Features that are read like any other, but never left out.
    find_groups, find_time : bool
        Whether to look for related rows, and for an order in time.
    """

    target: int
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

        roles = cls(
            target=header.find_target(options.target),
            groups=find("groups", options.groups),
            time=find("time", options.time),
            dropped={header.find("drop", name) for name in options.drop},
            kept={header.find("keep", name) for name in options.keep},
            find_groups=infer and not _is_switched_off(options.groups),
            find_time=infer and not _is_switched_off(options.time),
        )
        for clash, keys in (
            ({roles.target} & {roles.groups}, "target and groups"),
            ({roles.target} & {roles.time}, "target and time"),
            ({roles.target} & roles.dropped, "target and drop"),
            (roles.kept & roles.dropped, "keep and drop"),
        ):
            if clash:
                raise InputError(f"column {header.names[min(clash)]!r} is named by both {keys}")
        return roles


def _is_switched_off(value: str | None) -> bool:
    return str(value).casefold() == "none" and value is not None
