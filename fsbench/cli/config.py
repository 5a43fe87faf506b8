"""`--cfg job`: the config that a command would run with."""

from typing import Any

import yaml

from fsbench import catalog
from fsbench.errors import NO_HYDRA_NODE, InputError, unknown
from fsbench.planning import keys, own_optimizers
from fsbench.planning.command import split_command
from fsbench.planning.interpolation import cell_config, resolved_config
from fsbench.planning.plan import make_plan
from fsbench.planning.request import Request
from fsbench.planning.resolve import optimizer_definition
from fsbench.planning.sweeps import combinations


def config_text(words: list[str], which: str, *, resolve: bool, package: str | None) -> str:
    """One YAML document, or one for each combination of a sweep. No table is read."""
    if which == "hydra":
        raise InputError(NO_HYDRA_NODE)
    command, sweep = split_command(words)
    documents = []
    with catalog.searching(command.config_dirs):
        plugin = own_optimizers.load(command.plugin, sweep)
        studies = [name for name in sweep.get("study", []) if name is not None]
        if "optimizer" not in sweep and own_optimizers.names(plugin):
            sweep = sweep | {"optimizer": own_optimizers.names(plugin)}
        rows = list(combinations(sweep))
        if studies or not any(row.get("data") for row in rows):
            plan = make_plan(command, sweep, needed=())
        shared = {key: getattr(command, key) for key in keys.COMMAND_KEYS}
        shared["plugin"] = ",".join(command.plugin) or None
        if studies:
            documents = [{"study": study.definition, **study.overrides, **shared} for study in plan.studies]
        for row in () if studies else rows:
            request = Request(given=row)
            _, brought = optimizer_definition(request, plugin)
            config = cell_config(request, brought, plugin)
            if resolve:
                config |= resolved_config(config)
            if row.get("data"):  # What is not stated is decided once the table has been read.
                config |= {g: None for g in ("dataset", "classifier") if not (g in row or request.settings(g))}
            documents.append(config | shared)
    return yaml.safe_dump_all([_node(config, package) for config in documents], sort_keys=False, allow_unicode=True)


def _node(config: dict[str, Any], package: str | None) -> Any:
    node: Any = config
    for name in package.split(".") if package and package != "_global_" else ():
        if not isinstance(node, dict) or name not in node:
            raise unknown("package", name, node if isinstance(node, dict) else ())
        node = node[name]
    return node
