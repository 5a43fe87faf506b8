"""A file as the readers get it: unpacked if it is compressed, measured before it is loaded, and decoded if text."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZipFile

import chardet

from fsbench.basics.errors import InputError
from fsbench.data.readers import limits
from fsbench.data.readers.sheet import listed

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
COMPRESSED = (*_OPENERS, ".zip")
# Among all the encodings there are, a few accents in a small file fit many.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_CHUNK_BYTES = 1 << 20
_FIRST_LINES = 50


def unpacked_name(path: Path) -> Path:
    """`table.tsv` for `table.tsv.gz`."""
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name)


class TableFile:
    """A file, and what the user said about how to read it.

    Attributes
    ----------
    ending : str
        That of the unpacked file, in lower case.
    size : int
        Bytes on disk.
    notes : list of str
        What the user should be told of how it was read.
    """

    def __init__(
        self, path: Path, endings: Collection[str], encoding: str | None, target: str | None, header_rows: int | None
    ) -> None:
        self.path, self.encoding, self.target, self.header_rows = path, encoding, target, header_rows
        self.size = path.stat().st_size
        self.notes: list[str] = []
        self.compressed = path.suffix.lower() in COMPRESSED
        self._member = self._choose_member(endings) if path.suffix.lower() == ".zip" else None
        self.ending = (PurePosixPath(self._member) if self._member else unpacked_name(path)).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self._member:
            with ZipFile(self.path) as archive, archive.open(self._member) as stream:
                yield stream
        else:
            with _OPENERS.get(self.path.suffix.lower(), open)(self.path, "rb") as stream:
                yield stream

    def seekable(self) -> IO[bytes]:
        """For the formats that are not read from start to end."""
        return io.BytesIO(self._bytes()) if self.compressed else self.path.open("rb")

    @cached_property
    def utf8(self) -> bytes:
        """All its text, without a byte order mark or the NULs with which fixed-width exports pad their cells."""
        raw = self._bytes()
        name = self.encoding or chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
        if name is None:
            raise InputError(
                "it is not text in UTF-8, UTF-16 or Windows-1252; give it the ending of its real format, "
                "or name its encoding, as in encoding=cp1250"
            )
        try:
            codec = codecs.lookup(name).name
        except LookupError:
            raise InputError(f"encoding={name!r} is not known; give one such as utf-8, cp1250 or gbk") from None
        if codec == "cp1252" and not (self.encoding or raw.isascii()):
            self.notes.append(
                "assumed the encoding Windows-1252 (cp1252), as the file is not UTF-8; "
                "if names look wrong, give the right one, as in encoding=cp1250"
            )
        text = raw if codec in ("ascii", "utf-8") else raw.decode(codec).encode()
        return text.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")

    def lines(self) -> Iterator[str]:
        """Its lines, each ending in a line feed whatever it was saved with."""
        return io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")

    def replace_lines(self, lines: Iterable[str]) -> None:
        self.utf8 = "".join(lines).encode()

    @property
    def first_lines(self) -> list[str]:
        """The first lines that are not blank, to tell the layout by."""
        return list(islice(filter(str.strip, self.lines()), _FIRST_LINES))

    @cached_property
    def height(self) -> int:
        """How many lines it has."""
        ends = self.utf8.count(b"\n") or self.utf8.count(b"\r")
        return ends + (not self.utf8.endswith((b"\n", b"\r")))

    def check_shape(self, rows: int, columns: int) -> None:
        limits.check_cells(rows, columns)
        limits.check_expansion(self.size, f"{rows:,} rows × {columns:,} columns", rows=rows, columns=columns)

    def _bytes(self) -> bytes:
        """Unpacked, and measured on the way so that a file past a limit is never held."""
        what = "an unpacked file" if self.compressed else "a text file; save the table as parquet"
        limits.check_bytes(self.size, what)
        total = unbroken = 0
        with self.open() as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                total += len(chunk)
                unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
                if unbroken > limits.MAX_LINE_BYTES:
                    raise InputError(f"it has a line past the limit of {limits.MAX_LINE_BYTES:,} bytes")
                limits.check_bytes(total, what)
                limits.check_expansion(self.size, "unpacked, it", text=total)
        with self.open() as stream:
            return stream.read()

    def _choose_member(self, endings: Collection[str]) -> str:
        with ZipFile(self.path) as archive:
            members = [PurePosixPath(part.filename) for part in archive.infolist() if not part.is_dir()]
        members = [member for member in members if not member.name.startswith(".")]  # As macOS adds.
        tables = [member for member in members if member.suffix.lower() in endings] or members
        tables = [member for member in tables if not member.name.lower().startswith(("readme", "licen"))]
        if len(tables) != 1:
            raise InputError(f"it must hold one table, and holds {listed(map(str, members)) or 'nothing'}; unpack it")
        if len(members) > 1:
            self.notes.append(f"read {str(tables[0])!r}, the only table in the archive")
        return str(tables[0])
