"""Config files are read and composed as OmegaConf and Hydra do it."""

import re
import tomllib
from pathlib import Path

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from fsbench.configs import catalog, defaults_lists


def test_every_built_in_file_is_read_as_omegaconf_reads_it():
    for path in catalog.CONF.rglob("*.yaml"):
        assert catalog.read_yaml(path) == OmegaConf.to_container(OmegaConf.load(path)), path


def test_one_file_holds_the_private_names_of_hydra_and_its_version_is_bounded():
    package = Path(catalog.__file__).parents[1]
    private = re.compile(r"^\s*(from|import) (hydra|omegaconf)\b.*[. ]_\w", re.M)
    users = [path.name for path in package.rglob("*.py") if private.search(path.read_text(encoding="utf-8"))]
    assert users == ["defaults_lists.py"]
    needs = tomllib.loads((package.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    assert [",<" in need for need in needs if need.startswith("hydra-core")] == [True]


def test_defaults_lists_compose_what_hydras_public_interface_composes(tmp_path):
    files = {
        "main": "defaults: [{db: small}, {db@spare: large}, _self_, extra]\ndb: {port: 1}\nname: ${db.size}",
        "extra": "db: {user: me}",
        "db/small": "size: 1\nport: 0\nuser: nobody",
        "db/large": "defaults: [small, _self_]\nsize: 9",
        "preset/quick": "# @package _global_\ndefaults: [{override /db: large}]\nspare: {size: 3}",
    }
    for name, text in files.items():
        (path := tmp_path / f"{name}.yaml").parent.mkdir(exist_ok=True)
        path.write_text(text)
    with initialize_config_dir(str(tmp_path), version_base=None):  # As inside a user's own Hydra app.
        for words in ([], ["db=large"], ["~db"], ["db@spare=small"], ["+preset=quick"], ["+preset=quick", "db=small"]):
            found = defaults_lists.compose([tmp_path], "main", words)
            assert defaults_lists.merged(found.files) == OmegaConf.to_container(compose("main", words)), words
