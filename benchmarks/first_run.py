"""The wait for compilation: a command with an empty cache of kernels, less the same command with a full one.

python -m benchmarks.first_run                                 # CBDA on sonar, and the default on a generated table
python -m benchmarks.first_run table --data FILE --target NAME # the default on a table of your own
python -m benchmarks.first_run --against CHECKOUT              # side by side with another version of fsbench
"""

import os
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.commands import own_table
from benchmarks.options import parse
from benchmarks.processes import Usage, fsbench, usage_of
from benchmarks.timing import describe_machine


def cold_and_warm(checkout: Path, words: list[str]) -> tuple[Usage, Usage]:
    """Each stores its runs in a new folder."""
    variables = {"NUMBA_CACHE_DIR": "cache", "PYTHONPATH": str(checkout)}
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, variables):
        return usage_of(fsbench(Path("cold"), *words)), usage_of(fsbench(Path("warm"), *words))


def main() -> None:
    helps = {"data": "a file", "target": "its target", "against": "the folder of another checkout"}
    options = parse(__doc__, ["cbda", "table"], **helps)
    checkouts = [Path(__file__).parents[1], *([Path(options.against).resolve()] if options.against else [])]
    print(f"{describe_machine()}\n{'':<20}{'empty s':>9}{'full s':>9}{'compiling s':>13}{'CPU s':>8}")
    with TemporaryDirectory() as folder:
        data = f"data={Path(options.data).resolve()}" if options.data else own_table(Path(folder))
        commands = {
            "cbda": ["optimizer=cbda", "dataset=sonar"],
            "table": [data, *([f"target={options.target}"] if options.target else [])],
        }
        for name in options.parts:
            waits = []
            for checkout in checkouts:
                cold, warm = cold_and_warm(checkout, commands[name] + ["repeats=2"] * options.quick)
                waits.append((wait := cold.seconds - warm.seconds, cold.cpu - warm.cpu))
                label = f"{name}, {checkout.name}"
                print(
                    f"{label:<20}{cold.seconds:>9.1f}{warm.seconds:>9.1f}{wait:>13.1f}{waits[-1][1]:>8.1f}", flush=True
                )
            if options.against:
                print(f"{'ratio':<38}{waits[0][0] / waits[1][0]:>13.2f}{waits[0][1] / waits[1][1]:>8.2f}")


if __name__ == "__main__":
    main()
