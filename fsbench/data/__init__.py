"""Named tables: bundled, from OpenML, or from a file."""

from fsbench.data.frames import encode_features

__all__ = ["encode_features"]
