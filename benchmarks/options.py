"""The arguments that benchmarks share."""

import argparse
from collections.abc import Collection


def parse(description: str | None, parts: Collection[str] = (), **extra: str) -> argparse.Namespace:
    """`--quick`, the chosen `parts` (all by default), and an option for each of `extra`, given as its help."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}" if parts else argparse.SUPPRESS)
    parser.add_argument("--quick", action="store_true", help="smaller jobs, for a check rather than for figures")
    for name, text in extra.items():
        parser.add_argument(f"--{name}", help=text)
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in parts]:
        parser.error(f"unknown name {unknown[0]!r}; choose from: {', '.join(parts) or 'none'}")
    options.parts = options.parts or list(parts)
    return options
