"""The top-level keys and groups of `conf/config.yaml`, with their allowed values."""

import re
from pathlib import Path
from typing import Any

from fsbench.basics.errors import NO_HYDRA_NODE, InputError, unknown
from fsbench.basics.settings import Settings, setting
from fsbench.configs.catalog import defaults
from fsbench.data.options import ReadOptions

ARCHIVE = "runs.parquet"
MAX_RUNS = 1_000_000
MAX_CELLS = 50_000
GROUPS = ("dataset", "optimizer", "chaotic_map", "transfer", "fitness", "protocol", "classifier", "regressor", "study")
NAME_LISTS = ("drop", "keep", "force", "missing")  # One value of these keys is a list of names.
COLUMN_KEYS = ("target", "event", "weights", "groups", "time")
PATH_KEYS = ("data", "test_data", "predict", "plugin", "runs_dir", "reports_dir", "archives_dir", "data_dir")


class RunKeys(Settings):
    """Keys that shape a run. A sweep or an experiment may vary them."""

    repeats: int = setting(low=1, high=MAX_RUNS)
    seed: int = setting(low=0)
    budget: int | None = setting(low=1, high=10**12)
    max_features: int | None = setting(low=1)
    n_features_to_select: int | None = setting(low=1)
    tolerance: float = setting(low=0, below=1)
    fdr: float | None = setting(above=0, below=1)
    force: list[str]
    max_rows: int | None = setting(low=10)


class TableKeys(Settings):
    """The user's own table."""

    data: Any  # A path, `openml:ID`, a data frame, or None.
    target: str | None
    event: str | None
    weights: str | None
    groups: str | None
    time: str | None
    drop: list[str]
    keep: list[str]
    missing: list[str]
    header_rows: int | None = setting(low=0, high=100)
    encoding: str | None
    transpose: bool
    test_data: Any  # Likewise.

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**{key: value for key, value in self.as_dict().items() if key not in ("data", "test_data")})


class Command(Settings):
    """Keys that hold for a whole command.

    `plugin` lists files and optimizer classes. `config_dirs` holds the folders given with `--config-dir`.
    """

    config_dirs: tuple[Path, ...] = ()
    predict: str | None
    plugin: list[Any]
    reference: str | None
    n_jobs: int | None = setting(low=-1, high=4096)
    cluster: str | None
    runs_dir: str | None
    reports_dir: str | None
    archives_dir: str | None
    data_dir: str | None

    def check(self) -> None:
        if self.n_jobs == 0:
            raise InputError("n_jobs must be at least 1, or -1 or null for all cores, not 0")
        if self.cluster and self.n_jobs:
            raise InputError("n_jobs would be ignored, since the cluster's workers do the runs; leave it out")
        if self.predict and not self.reports_dir:
            raise InputError("predict writes to the report's folder, so it needs a reports_dir; or call result.predict")
        if self.data_folder and not self.data_folder.is_dir():
            raise InputError(f"data_dir must be a folder, and there is none at {self.data_dir}")
        for name, folder in {"runs_dir": self.runs_folder, "reports_dir": self.reports_folder}.items():
            if folder and folder.is_file():
                raise InputError(f"{name} must be a folder, but {folder} is a file")

    @property
    def data_folder(self) -> Path | None:
        return Path(self.data_dir).expanduser() if self.data_dir else None

    @property
    def archives(self) -> list[Path]:
        return sorted(Path(self.archives_dir).expanduser().glob(f"*/{ARCHIVE}")) if self.archives_dir else []

    def archives_for(self, studies: list[Any]) -> list[Path]:
        """None without a study. The studies' own come first, so that the others need not be opened."""
        names = {Path(str(study)).stem for study in studies if study is not None}
        return sorted(self.archives, key=lambda path: path.parent.name not in names) if names else []

    @property
    def runs_folder(self) -> Path | None:
        return Path(self.runs_dir).expanduser() if self.runs_dir else None

    @property
    def reports_folder(self) -> Path | None:
        return Path(self.reports_dir).expanduser() if self.reports_dir else None


COMMAND_KEYS = [name for name in Command.names() if name != "config_dirs"]


def require_known(key: str) -> None:
    """Refuse a key that no choice of options could make right."""
    if re.match(r"hydra($|[./])", key):
        raise InputError(NO_HYDRA_NODE)
    group, dot, _ = key.partition(".")
    if dot and (group not in GROUPS or group == "study"):
        raise unknown("group", group, (name for name in GROUPS if name != "study"))
    if group not in defaults():
        raise unknown("key", key, defaults())


def is_table(value: Any) -> bool:
    """Whether `value` is a table in memory: a data frame of pandas or polars, or an Arrow table."""
    return hasattr(value, "columns") and hasattr(value, "shape")
