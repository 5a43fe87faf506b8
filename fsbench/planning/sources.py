"""The tables of one command, each loaded once."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from fsbench.basics.errors import DataUnavailable
from fsbench.basics.words import printable
from fsbench.data.table import Table
from fsbench.planning.keys import TableKeys
from fsbench.planning.own_tables import NamedTable
from fsbench.store.cells import Cell


class Sources:
    """Loads tables on demand, and keeps them.

    Attributes
    ----------
    needed : container of str, or None for all
        Other named sets are known by their records alone, so runs that are stored need no data.
    origins : dict
        The keys that name the table of each cell on the user's own data.
    """

    def __init__(self, data_dir: Path | None, needed: Container[str] | None = None) -> None:
        self.data_dir, self.needed = data_dir, needed
        self.origins: dict[Cell, TableKeys] = {}
        self._named: dict[str, Table | DataUnavailable] = {}
        self._own: dict[str, Table] = {}

    @property
    def tables(self) -> dict[str, Table]:
        """All that were loaded, by checksum."""
        loaded = (*self._named.values(), *self._own.values())
        return {table.checksum: table for table in loaded if isinstance(table, Table)}

    def named(self, name: str, needed: bool = False) -> Table | None:
        """A named set, or None if its record is enough. With `needed` it is loaded in any case."""
        if not needed and self.needed is not None and name not in self.needed:
            return None
        from fsbench.data.datasets import load_dataset

        if name not in self._named:
            try:
                self._named[name] = load_dataset(name, self.data_dir)
            except DataUnavailable as error:
                self._named[name] = error
        if isinstance(found := self._named[name], DataUnavailable):
            raise found
        return found

    def own(self, keys: TableKeys, task: Any, infer: bool) -> Table:
        """The user's table, without its `test_data`. `task` and `infer` are those of `load_table`."""
        from fsbench.data.user import load_table

        name, data = (keys.data.name, keys.data.data) if isinstance(keys.data, NamedTable) else (None, keys.data)
        request = repr([name, data if isinstance(data, str) else id(data), keys.options, task, infer])
        if request not in self._own:
            table = load_table(data, keys.options, task=task, infer=infer, data_dir=self.data_dir)
            name = printable(name or table.name)  # It is stored with each run, and shown.
            self._own[request] = table if name == table.name else replace(table, name=name)
        return self._own[request]
