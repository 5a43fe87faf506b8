"""Run the benchmarks, each in a process of its own: `python -m benchmarks [NAME ...] [--quick]`.

`python -m benchmarks.NAME --help` describes one of them and its parts.
"""

import subprocess
import sys

from benchmarks.options import parse

# Each benchmark, with the arguments that make it quick.
BENCHMARKS = {
    "evaluator": ["holdouts", "folds", "--quick"],
    "search": ["--quick"],
    "selector": ["--quick"],
    "commands": ["--quick"],
    "scaling": ["--quick"],
    "formats": ["--sizes", "small"],
    "optimizers": ["--seeds", "1"],
}


def main() -> None:
    options = parse(__doc__, BENCHMARKS)
    failed = []
    for name in options.parts:
        arguments = ["-m", f"benchmarks.{name}", *(BENCHMARKS[name] if options.quick else [])]
        print(f"\n$ python {' '.join(arguments)}", flush=True)
        if subprocess.run([sys.executable, *arguments], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
