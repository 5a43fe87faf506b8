"""Everything that fsbench takes from `numba.core`, which Numba may change in any release.

pyproject.toml therefore bounds Numba's version, and the tests in tests/compiled/ exercise each of these uses.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, config, event
from numba.core.codegen import get_host_cpu_features
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer, infer_getattr, infer_global

__all__ = ["cgutils", "config", "cpu_target", "event", "get_host_cpu_features"]

# Kernels allocate nothing, so they can do without Numba's reference counts, which are atomic and slow.
KERNEL_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def type_calls(function: Any, signature_for: Callable[..., Any]) -> None:
    """Let kernels call `function`. `signature_for` takes the arguments' types, and gives None if they do not fit."""

    @infer
    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return None if keywords else signature_for(*kinds)

    infer_global(function, types.Function(Template))


def type_attributes(owner: type, kind_of: Callable[[Any, str], Any]) -> None:
    """Give the types of class `owner` the attributes for whose names `kind_of` has a type."""

    @infer_getattr
    class Template(AttributeTemplate):
        key = owner

        def generic_resolve(self, kind: Any, name: str) -> Any:  # type: ignore[override]
            return kind_of(kind, name)
