"""The columns of a stored run. docs/results.md gives their meanings."""

import pyarrow as pa

_TEXT, _INT, _FLOAT = pa.string(), pa.int64(), pa.float64()
SCHEMA = pa.schema(
    {
        "dataset": _TEXT,
        "optimizer": _TEXT,
        "repeat": _INT,
        "fitness": _FLOAT,
        "best_fitness": _FLOAT,
        "metric": _TEXT,
        "search_accuracy": _FLOAT,
        "test_accuracy": _FLOAT,
        "all_features_test_accuracy": _FLOAT,
        "majority_test_accuracy": _FLOAT,
        "logistic_test_accuracy": _FLOAT,
        "forest_test_accuracy": _FLOAT,
        "search_precision": _FLOAT,
        "search_sensitivity": _FLOAT,
        "search_specificity": _FLOAT,
        "search_f_score": _FLOAT,
        "n_selected": _INT,
        "selected": pa.list_(_TEXT),
        "selected_index": pa.list_(_INT),
        "n_features": _INT,
        "n_train_rows": _INT,
        "n_test_rows": _INT,
        "evaluations": _INT,
        "iterations": _INT,
        "seconds": _FLOAT,
        "curve_evaluation": pa.list_(_INT),
        "curve_iteration": pa.list_(_INT),
        "curve_fitness": pa.list_(_FLOAT),
        "extras": _TEXT,
        "settings": _TEXT,
        "key": _TEXT,
        "data_checksum": _TEXT,
        "code": _TEXT,
        "evaluation_version": _INT,
        "format_version": _INT,
        "versions": _TEXT,
        "machine": _TEXT,
        "finished_at": pa.timestamp("us", tz="UTC"),
    }
)
