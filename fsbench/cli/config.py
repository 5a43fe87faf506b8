"""`--cfg job`: the config that a command would run with."""

from collections.abc import Iterator
from typing import Any

import yaml

from fsbench.basics.errors import NO_HYDRA_NODE, InputError, unknown
from fsbench.configs import catalog
from fsbench.planning import keys, own_optimizers, own_tables
from fsbench.planning.command import split_command
from fsbench.planning.interpolation import cell_config, chosen_options, resolved_config
from fsbench.planning.plan import make_plan
from fsbench.planning.request import Request
from fsbench.planning.resolve import optimizer_definition
from fsbench.planning.resolve import resolve as resolve_cell
from fsbench.planning.sources import Sources
from fsbench.planning.sweeps import Sweep


def config_text(words: list[str], which: str, *, resolve: bool, package: str | None) -> str:
    """One YAML document for each study, or for each combination of a sweep. The user's table is not read."""
    if which == "hydra":
        raise InputError(NO_HYDRA_NODE)
    command, sweep = split_command(words)
    shared = {key: getattr(command, key) for key in keys.COMMAND_KEYS} | {"plugin": ",".join(command.plugin) or None}
    if any(sweep.get("study", [])):
        studies = make_plan(command, sweep, needed=()).studies
        configs = [(f"study={study.name}", {"study": study.definition, **study.overrides}) for study in studies]
    else:
        with catalog.searching(command.config_dirs):
            configs = list(_cell_configs(command, sweep, resolve))
    return "---\n".join(
        f"# {options}\n{yaml.safe_dump(_node(config | shared, package), sort_keys=False, allow_unicode=True)}"
        for options, config in configs
    )


def _cell_configs(command: keys.Command, sweep: Sweep, resolve: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each cell's options as they would be typed, and its config."""
    plugin = own_optimizers.load(command.plugin, sweep)
    for row in own_tables.rows(own_optimizers.as_default(plugin, sweep)):
        request = Request(given=row)
        _, brought = optimizer_definition(request, plugin)
        config, options = cell_config(request, brought, plugin), chosen_options(request, brought)
        if row.get("data") is None:
            resolve_cell(request, Sources(command.data_folder, needed=()), plugin)  # Refuses what a run would.
        else:  # Unless it is stated, the model is chosen once the table has been read.
            for group in ("dataset", "classifier"):
                if not (request.stated(group) or request.settings(group)):
                    config[group], options[group] = None, ""
        typed = " ".join(f"{group}={option}" for group, option in options.items() if option)
        yield typed, resolved_config(config) if resolve else config


def _node(config: dict[str, Any], package: str | None) -> Any:
    node: Any = config
    for name in package.split(".") if package and package != "_global_" else ():
        if not isinstance(node, dict) or name not in node:
            raise unknown("package", name, node if isinstance(node, dict) else ())
        node = node[name]
    return node
