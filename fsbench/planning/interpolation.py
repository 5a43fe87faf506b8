"""Interpolations such as `chaotic_map.lam=${optimizer.psi}`, resolved against the config of one cell."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, replace
from typing import Any

from fsbench.configs import catalog
from fsbench.optimizers import registry
from fsbench.optimizers.plugins import Plugin
from fsbench.planning import keys
from fsbench.planning.request import Request

_NEVER = {*keys.PATH_KEYS, *keys.COLUMN_KEYS, *keys.NAME_LISTS}  # A file or a column may have `${` in its name.
_PLAIN = (str, int, float, list, tuple, dict, type(None))


def interpolated(request: Request, brought: Mapping[str, Any], plugin: Plugin | None) -> Request:
    """`request` with values in place of its interpolations. `brought` is the definition of its optimizer."""
    layers = {"background": request.background, "given": request.given, "overrides": request.overrides}
    pending = {key for layer in layers.values() for key, value in layer.items() if _is_pending(key, value)}
    files = [choice for choice in chosen_options(request, brought).items() if catalog.is_interpolated(*choice)]
    if not (pending or files):
        return request
    config = resolved_config(cell_config(request, brought, plugin))

    def value_of(key: str, written: Any) -> Any:
        group, dot, name = key.partition(".")
        if key not in pending or (dot and name not in (config[group] or {})):
            return written
        return config[group][name] if dot else config[key]

    changed: dict[str, Any] = {
        name: {key: value_of(key, value) for key, value in layer.items()} for name, layer in layers.items()
    }
    changed["interpolated"] = {
        (group, option): {
            name: config[group][name]
            for name, value in catalog.values(group, option).items()
            if _is_pending(f"{group}.{name}", value)
        }
        for group, option in files
    }
    return replace(request, **changed)


def cell_config(request: Request, brought: Mapping[str, Any], plugin: Plugin | None) -> dict[str, Any]:
    """The cell's config as Hydra would show it: each group's settings under its name, then the other keys."""
    config: dict[str, Any] = dict.fromkeys(group for group in keys.GROUPS if group != "study")
    for group, option in chosen_options(request, brought).items():
        if group in registry.PARTS:
            values = registry.part_definition(group, option, plugin)
            config[group] = values | _class_defaults(registry.part_class(group, dict(values), plugin)) | values
        elif group in ("classifier", "regressor") and "." in option:
            config[group] = {"estimator": option}
        elif group != "optimizer":
            config[group] = catalog.values(group, option)
    optimizer = registry.method_class(brought["method"], plugin)
    config["optimizer"] = {
        name: value
        for name, value in {**brought, **_class_defaults(optimizer), **brought}.items()
        if name not in keys.GROUPS and isinstance(value, _PLAIN)
    }
    for group in config:
        if settings := {name: value for name, value in request.settings(group).items() if isinstance(value, _PLAIN)}:
            config[group] = (config[group] or {}) | settings
    others = {key: request.peek(key) for key in (*keys.RunKeys.names(), *keys.TableKeys.names())}
    return config | {key: value for key, value in others.items() if isinstance(value, _PLAIN)}


def resolved_config(config: dict[str, Any]) -> dict[str, Any]:
    return config | catalog.resolved({key: value for key, value in config.items() if key not in _NEVER})


def chosen_options(request: Request, brought: Mapping[str, Any]) -> dict[str, str]:
    """The option of each group that has one, by name."""
    chosen = {group: request.peek(group, brought) for group in keys.GROUPS if group != "study"}
    return {group: option for group, option in chosen.items() if isinstance(option, str)}


def _class_defaults(kind: type) -> dict[str, Any]:
    return {declared.name: declared.default for declared in fields(kind) if declared.default is not MISSING}


def _is_pending(key: str, value: Any) -> bool:
    return key not in _NEVER and key not in keys.GROUPS and isinstance(value, str | list | dict) and "${" in str(value)
