"""Earlier names for `identity.code_of`."""

from fsbench.optimizers.methods import METHODS
from fsbench.optimizers.plugins.from_files import ModuleText, PluginFile
from fsbench.store import identity


def of_method(method: str) -> str | None:
    settings = {"optimizer": {"method": method}, "classifier": {"k": 5}, "fitness": {"metric": "accuracy"}}
    return identity.code_of(settings) if method in METHODS else None


def of_source(source: str) -> str:
    return identity._file_code(PluginFile(ModuleText("plugin", "", source)))
