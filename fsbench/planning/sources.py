"""The tables of one command, each loaded once."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from fsbench.data.table import Table
from fsbench.errors import DataUnavailable
from fsbench.planning.keys import TableKeys


class Sources:
    """Named sets outside `needed` are known by their records alone, so stored runs need no data. None needs all."""

    def __init__(self, data_dir: Path | None, needed: Container[str] | None = None) -> None:
        self._data_dir, self._needed = data_dir, needed
        self._named: dict[str, Table | DataUnavailable] = {}
        self._own: dict[str, Table] = {}
        self.files: dict[str, str] = {}  # Where each of the user's tables came from, by checksum.

    @property
    def tables(self) -> dict[str, Table]:
        """All that were loaded, by checksum."""
        loaded = (*self._named.values(), *self._own.values())
        return {table.checksum: table for table in loaded if isinstance(table, Table)}

    def named(self, name: str) -> Table | None:
        if self._needed is not None and name not in self._needed:
            return None
        from fsbench.data.named.records import load_named

        if name not in self._named:
            try:
                self._named[name] = load_named(name, self._data_dir)
            except DataUnavailable as error:
                self._named[name] = error
        if isinstance(found := self._named[name], DataUnavailable):
            raise found
        return found

    def own(self, keys: TableKeys, **options: Any) -> Table:
        """The user's table. The keys that are set and `options` go to `load_table`; `test_data` does not."""
        from fsbench.data.user import load_table

        choices = {name: value for name, value in keys.as_dict().items() if name not in ("data", "test_data") and value}
        choices |= options
        is_path = isinstance(keys.data, str)
        request = repr([keys.data if is_path else id(keys.data), sorted(choices.items())])
        if request not in self._own:
            table = self._own[request] = load_table(keys.data, **choices, data_dir=self._data_dir)
            self.files[table.checksum] = keys.data if is_path else table.name
        return self._own[request]
