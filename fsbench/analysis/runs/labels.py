"""Names for methods and settings, as a reader sees them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.optimizers import plugins, registry

Flat = Mapping[str, Any]
_MAP = "chaotic_map.kind"
_SHORT = {_MAP: "map"}
_OF_TRANSFER = [f"transfer.{name}" for name in ("kind", "shape", "slope", "rule", "time_varying")]
_SYMBOLS = {"psi": "ψ", "lam": "λ", "tau0": "τ₀", "alpha": "α", "beta": "β", "eta": "η", "mu": "μ", "phi": "φ"}


def record(group: str, option: str) -> dict[str, Any]:
    """The catalog's file, or nothing for a plugin or a user's table."""
    return catalog.load(group, option) if option in catalog.options(group) else {}


def data_warning(dataset: str) -> str:
    """What a reader must know wherever a named set appears, such as that its target is not the true one."""
    return str(record("dataset", dataset).get("about", {}).get("warning", ""))


def about(optimizer: str) -> dict[str, Any]:
    """Without the entries that say only that there is nothing to say."""
    entries = record("optimizer", optimizer).get("about", {}).items()
    return {key: text for key, text in entries if str(text).rstrip(".") not in ("None", "None known")}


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


def option_of(group: str, settings: Flat) -> str | None:
    """The option of `chaotic_map` or `transfer` that has these settings, such as v2."""
    own = {key.removeprefix(f"{group}."): value for key, value in settings.items() if key.startswith(f"{group}.")}
    if str(own.get("kind")).startswith(plugins.PREFIX):
        return plugins.id_of_class(value_text(own["kind"]))
    for option in catalog.options(group) if own else ():
        with suppress(InputError):  # A user's file that these runs do not use may be wrong.
            if registry.part_values(registry.make_part(group, option)).items() <= own.items():
                return option
    return None


def differences(variants: Sequence[Flat]) -> list[dict[str, Any]]:
    """For each variant, the settings that tell it from the others."""
    named = _with_transfer_options(variants)
    variants = named if len(set(map(repr, named))) == len(set(map(repr, variants))) else variants
    keys = sorted({key for variant in variants for key in variant}, key=lambda key: (key not in _SHORT, key))
    unequal = [key for key in keys if len({repr(variant.get(key, ...)) for variant in variants}) > 1]
    # A constant that only one map has says nothing that the map's name does not.
    telling = [
        key
        for key in unequal
        if key in (*_SHORT, "transfer.keep_positions")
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


def _with_transfer_options(variants: Sequence[Flat]) -> Sequence[Flat]:
    """With `transfer=v2` in place of its shape and rule, unless one of these transfer functions is no option."""
    named = []
    for variant in variants:
        if "transfer.rule" in variant:
            if not (option := option_of("transfer", variant)):
                return variants
            variant = {"transfer": option} | {k: v for k, v in variant.items() if k not in _OF_TRANSFER}
        named.append(variant)
    return named


def in_reading_order(name: str) -> str:
    """A sort key by which f2 precedes f10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def in_order(value: Any) -> tuple[int, float, str]:
    """A sort key for a setting's values, which may mix numbers, text and null."""
    return (0, value, "") if isinstance(value, int | float) else (1, 0, str(value))


def p_text(p: float | None) -> str:
    return "–" if p is None else f"{p:.4f}" if p >= 0.001 else f"{p:.2e}"
