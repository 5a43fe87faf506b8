"""Stored runs as a data frame."""

import json

import pandas as pd
import pyarrow as pa

from fsbench.store.cells import flatten


def runs_frame(runs: pa.Table) -> pd.DataFrame:
    """One row for each run, sorted. Each setting gets a column under its dotted key, such as `optimizer.psi`."""
    frame = runs.to_pandas().drop_duplicates(["key", "repeat"])
    frame = frame.sort_values(["dataset", "optimizer", "key", "repeat"], ignore_index=True)
    positions, texts = pd.factorize(frame["settings"])
    settings = pd.DataFrame([flatten(json.loads(text)) for text in texts]).dropna(axis="columns", how="all")
    settings = settings[sorted(set(settings.columns) - set(frame.columns))]
    return pd.concat([frame, settings.iloc[positions].reset_index(drop=True)], axis="columns")
