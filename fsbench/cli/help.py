"""The text of `--help`."""

import textwrap

from fsbench.configs import catalog
from fsbench.planning import keys

_KEYS = {
    "repeats": "seeded runs of each setting",
    "seed": "decides all splits and searches",
    "budget": "evaluations per run; by default the optimizer's own iterations",
    "max_features": "hard cap on the columns of a subset",
    "n_features_to_select": "exactly this many columns",
    "tolerance": "the score that may be given up for a shorter list",
    "fdr": "keep the columns that matter at this false discovery rate",
    "force": "columns that every subset must hold: force=a,b",
    "max_rows": "search on a stratified sample of this many rows",
    "data": "your own table: a file or openml:ID; with -m or in a study also a list, a folder or a glob",
    "target": "the column to predict, by name or by position from 0",
    "event": "for a survival time, the column that says whether it ended in the event: event=status or status:dead",
    "weights": "a column that says how much each row counts",
    "groups": "a column whose equal values stay on one side of every split; none to infer no groups",
    "time": "a column of dates or times along which splits go forward; none to infer no order",
    "drop": "columns to leave out: drop=a,b",
    "keep": "columns to use although they look like identifiers",
    "missing": "further marks of a missing value: missing=nd,-200; none to infer no codes such as -999",
    "header_rows": "how many rows name the columns, where the file leaves that unclear",
    "encoding": "the text file's encoding, such as cp1252",
    "transpose": "true if the file has a row for each feature",
    "test_data": "a second file, on which the recommended columns are scored",
    "predict": "a file of new rows, whose predictions go to the report's folder",
    "plugin": "Python files that define optimizers: plugin=a.py,b.py",
    "reference": "the optimizer that the others are tested against; by default the plugin's",
    "n_jobs": "worker processes; by default all cores",
    "cluster": "a Dask scheduler: tcp://HOST:PORT",
    "runs_dir": "where runs are stored; null to keep none",
    "reports_dir": "where reports are written; null to write none",
    "archives_dir": "where a study finds published runs; null to run them all",
    "data_dir": "a folder of local copies of data sets, tried before OpenML",
}

_ALSO = {"classifier": ["or an import path"], "regressor": ["or an import path"], "study": ["or a YAML file"]}

_HEAD = """\
fsbench: fast wrapper feature selection, judged on held-out rows.

usage: fsbench [flags] [group=option] [group.setting=value] [key=value] ...

examples:
  fsbench optimizer=cbda dataset=sonar
  fsbench -m optimizer=cbda dataset=wine,zoo optimizer.psi=0.6,0.8
  fsbench data=patients.csv target=diagnosis max_features=8
  fsbench -m data=tables/ dataset=wine optimizer=auto,cbda reference=auto
  fsbench --config-dir my_conf +experiment=quick
  fsbench study=cbda repeats=3 plugin=my_optimizer.py
  python -m fsbench.report runs_dir=runs reports_dir=reports

The same command again runs only what is missing.

flags:
  -m                  run every combination of the values listed, and report
  --config-dir DIR    a folder with your own options, experiments and configs
  --config-name NAME  take keys from NAME.yaml
  --cfg job           print the config and run nothing; also takes --resolve
                      and --package GROUP
  -sc install=SHELL   print the completion script for bash, zsh or fish
  --version           print the version
"""


def help_text() -> str:
    lines = [_HEAD, "groups (* marks the default):"]
    for group in keys.GROUPS:
        names = [name + "*" * (name == keys.defaults()[group]) for name in catalog.options(group)]
        names += _ALSO.get(group, [])
        lines.append(_entry(group, ", ".join(names)))
    lines.append("\nkeys:")
    for key, meaning in _KEYS.items():
        default = keys.defaults()[key]
        lines.append(_entry(key, meaning + ("" if default is False or default in (None, []) else f" ({default})")))
    return "\n".join(lines)


def _entry(name: str, text: str) -> str:
    return textwrap.fill(text, 80, initial_indent=f"  {name:13} ", subsequent_indent=" " * 16)
