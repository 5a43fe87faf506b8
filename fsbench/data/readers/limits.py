"""The limits on a table's size. Readers check them before they load any cells."""

from fsbench.basics.errors import InputError

MIN_ROWS = 10
MAX_CELLS = 100_000_000
MAX_COLUMNS = 1_000_000
MAX_BYTES = 2_000_000_000
MAX_LINE_BYTES = 30_000_000
# Real tables are not packed so tightly that they take this much memory and also this many times their file's size.
MAX_EXPANSION = 1_000
EXPANSION_FROM_BYTES = 250_000_000


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(f"{rows:,} rows × {columns:,} columns is past the limit of {MAX_CELLS:,} cells in a table")
    if columns > MAX_COLUMNS:
        raise InputError(f"{columns:,} columns is past the limit of {MAX_COLUMNS:,} in a table")


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{size:,} bytes is past the limit of {MAX_BYTES:,} for {what}")


def check_expansion(file_size: int, what: str, *, text: int = 0, rows: int = 0, columns: int = 0) -> None:
    """Refuse a small file that would fill the memory with `text` bytes and a table of this shape."""
    memory = 3 * text + 8 * rows * columns + 1_000 * columns  # Text is held as read, as cells and as values.
    if memory > max(EXPANSION_FROM_BYTES, MAX_EXPANSION * file_size):
        raise InputError(
            f"{what} would take over {memory // 10**6:,} MB of memory, past the limit of {MAX_EXPANSION:,} times "
            "the file's size; save the table as plain CSV, without what is not needed"
        )
