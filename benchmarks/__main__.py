"""Run the benchmarks, each in a process of its own: `python -m benchmarks [NAME ...] [--quick]`.

`python -m benchmarks.NAME --help` describes one of them and its parts.
"""

import subprocess
import sys

from benchmarks.options import parse

# Each benchmark, with the arguments that make it quick, or None if it has no quick form.
BENCHMARKS: dict[str, list[str] | None] = {
    "evaluator": ["holdouts", "folds", "--quick"],
    "knn_metrics": ["--quick"],
    "tall": ["30000", "--quick"],
    "models": ["--quick"],
    "gbdt": ["--quick"],
    "search": ["--quick"],
    "selector": ["--quick"],
    "commands": ["--quick"],
    "first_run": ["--quick"],
    "corpus": ["--quick"],
    "scaling": ["--quick"],
    "formats": ["--sizes", "small"],
    "optimizers": ["--seeds", "1"],
    "leaks": ["--tables", "5"],
    "verdicts": ["--tables", "1"],
    "intervals": ["--tables", "2"],
    "report": None,
    "auto": ["--quick"],
    "discoveries": ["made", "--quick"],
}


def main() -> None:
    options = parse(__doc__, BENCHMARKS)
    failed = []
    for name in options.parts:
        if (own := BENCHMARKS[name] if options.quick else []) is None:
            print(f"\n{name} is left out: it has no quick form")
            continue
        arguments = ["-m", f"benchmarks.{name}", *own]
        print(f"\n$ python {' '.join(arguments)}", flush=True)
        if subprocess.run([sys.executable, *arguments], check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
