"""Names for methods and settings, as a reader sees them."""

from collections.abc import Mapping, Sequence
from typing import Any

from fsbench.configs import catalog

Flat = Mapping[str, Any]
_MAP = "chaotic_map.kind"
_SHORT = {_MAP: "map"}
_SYMBOLS = {"psi": "ψ", "lam": "λ", "tau0": "τ₀", "alpha": "α", "beta": "β", "eta": "η", "mu": "μ", "phi": "φ"}


def record(group: str, option: str) -> dict[str, Any]:
    """The catalog's file, or nothing for a plugin or a user's table."""
    return catalog.load(group, option) if option in catalog.options(group) else {}


def data_warning(dataset: str) -> str:
    """What a reader must know wherever a named set appears, such as that its target is not the true one."""
    return str(record("dataset", dataset).get("about", {}).get("warning", ""))


def about(optimizer: str) -> dict[str, Any]:
    return record("optimizer", optimizer).get("about", {})


def method_label(optimizer: str, varied: Flat | None = None, display_name: str | None = None) -> str:
    known = about(optimizer)
    details = [settings_text(varied or {}), "reconstructed" if known.get("mark") == "reconstructed" else ""]
    name = display_name or known.get("label", optimizer)
    return f"{name} ({', '.join(filter(None, details))})" if any(details) else name


def short(key: str) -> str:
    return _SHORT.get(key) or key.removesuffix(".kind").rpartition(".")[2]


def symbol(key: str) -> str:
    """A setting as its paper writes it, for an axis."""
    return _SYMBOLS.get(short(key), short(key))


def value_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value).removeprefix("plugin:")


def settings_text(settings: Flat, *, in_full: bool = False) -> str:
    in_full = in_full or len(set(map(short, settings))) < len(settings)
    return ", ".join(f"{key if in_full else short(key)}={value_text(value)}" for key, value in settings.items())


def differences(variants: Sequence[Flat]) -> list[dict[str, Any]]:
    """For each variant, the settings that tell it from the others."""
    keys = sorted({key for variant in variants for key in variant}, key=lambda key: (key not in _SHORT, key))
    unequal = [key for key in keys if len({repr(variant.get(key, ...)) for variant in variants}) > 1]
    # A constant that only one map has says nothing that the map's name does not.
    telling = [
        key
        for key in unequal
        if key in _SHORT
        or key.partition(".")[0] in (key, "optimizer")
        or len({repr(variant[key]) for variant in variants if key in variant}) > 1
    ]
    # Nor does a start that differs only from map to map.
    maps = [variant.get(_MAP) for variant in variants]
    telling = [
        key
        for key in telling
        if key == _MAP
        or not key.startswith("chaotic_map.")
        or len({(kind, repr(variant.get(key))) for kind, variant in zip(maps, variants, strict=True)}) > len(set(maps))
    ]
    for chosen in (telling, unequal):
        found = [{key: variant[key] for key in chosen if key in variant} for variant in variants]
        if len(set(map(repr, found))) == len(variants):
            break
    return found


def in_order(value: Any) -> tuple[int, float, str]:
    """A sort key for a setting's values, which may mix numbers, text and null."""
    return (0, value, "") if isinstance(value, int | float) else (1, 0, str(value))


def p_text(p: float | None) -> str:
    return "–" if p is None else f"{p:.4f}" if p >= 0.001 else f"{p:.2e}"
