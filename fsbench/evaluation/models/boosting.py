"""LightGBM's two pitfalls: a system library that pip does not install, and settings that it ignores in silence."""

import io
import re
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from fsbench.basics.errors import InputError, unknown


def import_lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise InputError(
            f"LightGBM cannot load ({error}); install OpenMP, with `apt install libgomp1`, `dnf install libgomp` or "
            "`brew install libomp`"
        ) from error
    return lightgbm


def is_lightgbm(estimator: Any) -> bool:
    return type(estimator).__module__.startswith("lightgbm")


def require_known_settings(estimator: Any) -> None:
    """Also of the steps of a pipeline. LightGBM has hundreds of aliases, and only its log tells an unknown name."""
    for part in filter(is_lightgbm, [estimator, *estimator.get_params().values()]):
        declared = type(part)().get_params()
        for name in sorted(part.get_params().keys() - declared.keys() - {"verbose", "verbosity"}):
            lightgbm, log = import_lightgbm(), io.StringIO()
            with redirect_stdout(log):
                try:
                    lightgbm.Dataset(np.eye(2), params={name: part.get_params()[name], "verbose": 0}).construct()
                except lightgbm.basic.LightGBMError:  # The name is known, and its value does not suit two columns.
                    continue
            if re.search(f"Unknown parameter: {re.escape(name)}$", log.getvalue(), re.M):
                raise unknown("setting of LightGBM", name, declared)
