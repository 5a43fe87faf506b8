"""Reads parquet files."""

from collections import Counter
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fsbench.data.readers.arrow import from_arrow
from fsbench.data.readers.limits import check_bytes, check_cells, check_expansion
from fsbench.data.readers.sheet import Sheet
from fsbench.data.readers.table_file import TableFile


def read_parquet(file: TableFile) -> list[Sheet]:
    with file.seekable() as stream:
        parquet = pq.ParquetFile(stream, pre_buffer=False)
        file.check_shape(parquet.metadata.num_rows, parquet.metadata.num_columns)
        _check_contents(file, stream, parquet)
        return [from_arrow(parquet.read(use_threads=False))]


def _check_contents(file: TableFile, stream: IO[bytes], parquet: pq.ParquetFile) -> None:
    """A text that repeats is stored once and a list may hold any number of values, so the shape does not bound them."""
    metadata, schema = parquet.metadata, parquet.schema
    sizes: Counter[str] = Counter()

    def add(path: str, size: int) -> None:
        sizes[path] += size
        what = f"its text, most of it in column {max(sizes, key=sizes.__getitem__)!r},"
        check_bytes(sizes.total(), what.rstrip(","))
        check_expansion(file.size, what, text=sizes.total())

    texts: list[str] = []
    by_prefix: list[str] = []
    for position in range(metadata.num_columns):
        column = schema.column(position)
        if "BYTE_ARRAY" not in column.physical_type and not column.max_repetition_level:
            continue
        chunks = [metadata.row_group(group).column(position) for group in range(metadata.num_row_groups)]
        values = sum(chunk.num_values for chunk in chunks)
        check_cells(values, 1)
        add(column.path, sum(chunk.total_uncompressed_size for chunk in chunks) + values * max(column.length, 4))
        if column.physical_type == "BYTE_ARRAY":
            shares_prefixes = any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)
            (by_prefix if shares_prefixes else texts).append(column.path)
    if not texts and not by_prefix:
        return
    sizes.clear()
    packed = pq.ParquetFile(stream, metadata=metadata, read_dictionary=texts)
    for path in texts + by_prefix:  # Arrow cannot keep the second kind packed, so it takes a few rows at a time.
        for batch in packed.iter_batches(1 << 16 if path in texts else 64, columns=[path], use_threads=False):
            add(path, sum(map(_unpacked_bytes, batch.columns)))


def _unpacked_bytes(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type):
        return pc.sum(pc.binary_length(cells.dictionary.cast(pa.large_binary())).take(cells.indices)).as_py() or 0
    if pa.types.is_struct(cells.type):
        return sum(map(_unpacked_bytes, cells.flatten()))
    return _unpacked_bytes(cells.values) if pa.types.is_nested(cells.type) else cells.nbytes
