import gc
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from fsbench.planning.plan import make_plan, split_command
from fsbench.running.run import run


@pytest.mark.parametrize("words", ["", "classifier=knn", "classifier=lda optimizer=random", "protocol=cdmo"])
def test_a_runs_rows_are_freed_without_a_garbage_collection(tmp_path, words):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 100))).add_prefix("x")
    frame.assign(y=frame.x0 > frame.x1).to_parquet(tmp_path / "t.parquet")
    plan = make_plan(*split_command([f"data={tmp_path / 't.parquet'}", "budget=4", *words.split()]))
    (cell,), (table,) = plan.cells, plan.tables.values()
    run(cell, 0, table)  # Loads the code.
    gc.disable()
    tracemalloc.start()
    try:
        run(cell, 1, table)
        assert tracemalloc.get_traced_memory()[0] < table.X.nbytes / 2
    finally:
        tracemalloc.stop()
        gc.enable()
