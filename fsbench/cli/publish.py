"""`python -m fsbench.publish`: write the archives, rebuild their reports, or verify their runs."""

from collections import Counter

from fsbench.basics.errors import InputError, unknown
from fsbench.basics.terminal import console
from fsbench.basics.words import counted
from fsbench.configs import catalog
from fsbench.planning.plan import make_plan, split_command
from fsbench.publish import archives

_ACTIONS = ("archive", "reports", "verify")


def publish_command(words: list[str]) -> int:
    action = words[0] if words else ""
    if action not in _ACTIONS:
        raise unknown("action", action, _ACTIONS)
    command, sweep = split_command(words[1:])
    seed = sweep.pop("seed", [0])[0] if action == "verify" else 0
    for key in sweep.keys() - {"study"} | {key for key in ("plugin", "reference") if getattr(command, key)}:
        raise InputError(f"{key} would be ignored, since a study is published as its file defines it; leave it out")
    if command.archives_dir is None:
        raise InputError("archives_dir must be a folder")
    names = sweep.get("study") or [path.parent.name for path in command.archives]
    if not names or (action == "archive" and not sweep):
        raise InputError(f"there is nothing to do; give study=NAME, one of {', '.join(catalog.options('study'))}")

    studies, out = make_plan(command, {"study": names}, needed=()).studies, console()
    tally: Counter[str] = Counter()
    with catalog.searching(command.config_dirs):
        if action == "archive":
            for path, runs in archives.write_archives(command, studies):
                out.print(f"{path}: {counted(runs, 'run')}")
        elif action == "reports":
            for what, page in archives.rebuild_reports(command, studies):
                out.print(f"{what}: {page}")
        else:
            for study in studies:
                for outcome, message in archives.verify_sample(command, study, seed):
                    tally[outcome] += 1
                    out.print(f"{study.name}: {message}")
            out.print(", ".join(f"{outcome}: {count}" for outcome, count in tally.items()))
    return 1 if tally["faults"] else 0
