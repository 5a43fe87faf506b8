"""Reads the sparse text format of LIBSVM and SVMlight: a label, then `index:value` for each value that is not 0."""

import io
import re

import numpy as np
import pyarrow as pa

from fsbench.basics.errors import InputError
from fsbench.data.readers.sheet import Sheet, one_line
from fsbench.data.readers.table_file import TableFile

_START = re.compile(r"\s*[^\s:]+(\s+qid:\d+)?(?P<pairs>(\s+\d+:[-+.\deE]+(?!\S)){0,20})(?P<rest>.?)")


def is_libsvm(lines: list[str]) -> bool:
    starts = [_START.match(line[:1000].partition("#")[0].rstrip()) for line in lines if not line.startswith("#")]
    fitting = [start for start in starts if start and (not start["rest"] or start["pairs"].count(":") == 20)]
    return 10 * len(fitting) >= 9 * len(starts) and any(start["pairs"] for start in fitting)


def read_libsvm(file: TableFile) -> list[Sheet]:
    from sklearn.datasets import load_svmlight_file

    file.check_shape(file.height, max((line.count(":") for line in file.first_lines[-1:]), default=0))
    try:
        X, y, queries = load_svmlight_file(io.BytesIO(file.utf8.replace(b"\r", b"\n")), zero_based=True, query_id=True)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"it is not valid LIBSVM text with one number as each label ({one_line(error)})") from error
    first = int(not (X.indices == 0).any())  # Indices start at 1, but scikit-learn writes them from 0.
    file.check_shape(X.shape[0], X.shape[1] - first)
    columns = [y, *X.toarray(order="F").T[first:]]
    names = ["label", *(f"x{index}" for index in range(first, X.shape[1]))]
    if len(queries) == len(y):
        columns, names = [*columns, queries], [*names, "qid"]
    return [
        Sheet(
            names=names,
            width=len(names),
            column=lambda position: pa.array(columns[position]),
            rows=np.arange(1, len(y) + 1),
            targets=["label"],
            identifiers=frozenset({"qid"}),
            samples_in_rows=True,
        )
    ]
