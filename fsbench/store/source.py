"""A hash of the package itself."""

import hashlib
from functools import cache
from pathlib import Path

from fsbench.configs.catalog import CONF

_PACKAGE = Path(__file__).parents[1]


@cache
def source_digest() -> str:
    """Covers the code, templates and published numbers, whatever their line endings. `conf/` is left out."""
    digest = hashlib.sha256()
    paths = (path for suffix in ("py", "jinja", "csv") for path in _PACKAGE.rglob(f"*.{suffix}"))
    for path in sorted((path for path in paths if path.parent != CONF), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
