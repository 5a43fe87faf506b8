"""A file as the readers get it: unpacked if it is compressed, measured before it is loaded, and decoded if text."""

import bz2
import codecs
import gzip
import io
import lzma
import mmap
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZipFile

import chardet
import numpy as np
import pyarrow as pa

from fsbench.basics.errors import InputError
from fsbench.data.readers import limits
from fsbench.data.readers.sheet import listed

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
COMPRESSED = (*_OPENERS, ".zip")
# Among all the encodings there are, a few accents in a small file fit many.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_CHUNK_BYTES = 1 << 20
_MAP_FROM_BYTES = 1 << 24

Text = bytes | mmap.mmap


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

    def __init__(self, path: Path, endings: Collection[str], encoding: str | None, target: str | None) -> None:
        self.path, self.encoding, self.target = path, encoding, target
        self.size = path.stat().st_size
        self.notes: list[str] = []
        self._telling_bytes = 10_000  # What follows is ASCII, which says nothing of the encoding.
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
        if not self.compressed:
            return self.path.open("rb")
        for _ in self._chunks():
            pass
        with self.open() as stream:
            return io.BytesIO(stream.read())

    @cached_property
    def first_lines(self) -> list[str]:
        """The first lines that are not blank, good enough to tell the layout by: only their ASCII is right."""
        with self.open() as stream:
            start = stream.read(_CHUNK_BYTES // 4)
            while (
                len(start.splitlines()) < 4 and len(start) < limits.MAX_LINE_BYTES and (more := stream.read(len(start)))
            ):
                start += more
            whole = not stream.read(1)
        lines = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").splitlines()
        return [line.decode("latin-1") for line in (lines if whole else lines[:-1] or lines) if line.strip()]

    @cached_property
    def height(self) -> int:
        """How many lines it has, counted without holding them."""
        feeds = returns = unbroken = seen = 0
        chunk = b""
        for chunk in self._chunks():
            seen += len(chunk)
            if not chunk.isascii():
                self._telling_bytes = seen
            found = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
            feeds += found
            returns += 0 if found else chunk.count(b"\r")
            unbroken = 0 if found or b"\r" in chunk else unbroken + len(chunk)
            if unbroken > limits.MAX_LINE_BYTES:
                raise InputError(f"it has a line past the limit of {limits.MAX_LINE_BYTES:,} bytes")
            if feeds + returns > limits.MAX_CELLS:
                raise InputError(f"its lines alone are past the limit of {limits.MAX_CELLS:,} cells in a table")
        return (feeds or returns) + (not chunk.rstrip(b"\0").endswith((b"\n", b"\r")))

    def check_shape(self, rows: int, columns: int) -> None:
        limits.check_cells(rows, columns)
        limits.check_expansion(self.size, f"{rows:,} rows × {columns:,} columns", rows=rows, columns=columns)

    def utf8(self) -> Text:
        """All its text, without a byte order mark or the NULs with which fixed-width exports pad their cells."""
        _ = self.height  # Checks the limits.
        # Copying a large file takes a sixth of the time to read it. On Windows a mapped file cannot be saved again.
        mapped = os.name == "posix" and not self.compressed and self.size > _MAP_FROM_BYTES
        with self.open() as stream:
            raw: Text = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if mapped else stream.read()
        encoding = self.encoding
        if encoding is None:
            telling = raw[: self._telling_bytes]
            encoding = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=len(telling) + 1)["encoding"]
            if encoding is None:
                raise InputError(
                    "it is not text in UTF-8, UTF-16 or Windows-1252; give it the ending of its real format, "
                    "or name its encoding, as in encoding=cp1250"
                )
            if codecs.lookup(encoding).name == "cp1252" and not telling.isascii():
                self.notes.append(
                    "assumed the encoding Windows-1252 (cp1252), as the file is not UTF-8; "
                    "if names look wrong, give the right one, as in encoding=cp1250"
                )
        try:
            if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
                raw = str(raw, encoding).encode()
        except LookupError:
            raise InputError(f"encoding={encoding!r} is not known; give one such as utf-8, cp1250 or gbk") from None
        raw = raw[3:] if raw[:3] == codecs.BOM_UTF8 else raw
        return raw[:].replace(b"\0", b"") if raw.find(b"\0") >= 0 else raw

    def _chunks(self) -> Iterator[bytes]:
        what = "an unpacked file" if self.compressed else "a text file; save the table as parquet"
        limits.check_bytes(self.size, what)
        total = 0
        with self.open() as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                total += len(chunk)
                limits.check_bytes(total, what)
                limits.check_expansion(self.size, "unpacked, it", text=total)
                yield chunk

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


def lines_of(utf8: Text) -> Iterator[str]:
    """The lines, each ending in a line feed whatever it was saved with."""
    return io.TextIOWrapper(pa.BufferReader(pa.py_buffer(utf8)), encoding="utf-8")
