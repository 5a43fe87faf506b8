"""The flags that print something and run nothing."""

import shutil
import subprocess

import pytest
import yaml

from fsbench.cli.completion import complete


def test_cfg_job_prints_the_config_and_runs_nothing(cli, conf, tmp_path):
    words = ["-cd", "my conf"], "optimizer=bold chaotic_map.lam=${optimizer.psi} --cfg job"
    config = yaml.safe_load(cli(*words, ["data=no such (file).csv"]).out)
    assert (config["optimizer"]["psi"], config["optimizer"]["population"], config["repeats"]) == (0.9, 24, 30)
    assert (config["chaotic_map"]["lam"], config["data"]) == ("${optimizer.psi}", "no such (file).csv")
    assert yaml.safe_load(cli(*words, "--resolve -p chaotic_map").out)["lam"] == 0.9
    assert cli("--cfg job optimizer.pssi=1").status == 2
    assert [path.name for path in tmp_path.iterdir()] == ["my conf"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fsbench max_f", ["max_features="]),
        ("fsbench optimizer=cbda_v", ["optimizer=cbda_v1", "optimizer=cbda_v2", "optimizer=cbda_v3"]),
        ("fsbench -m dataset=zoo,win", ["dataset=zoo,wine"]),
        ("python -m fsbench optimizer=cbda optimizer.ps", ["optimizer.psi="]),
        ("fsbench --config-dir 'my conf' optimizer=bol", ["optimizer=bold"]),
        ("fsbench --config-d", ["--config-dir"]),
        ("fsbench optimizer=nothing optimizer.", []),
    ],
)
def test_completion(conf, monkeypatch, capsys, line, expected):
    from fsbench.cli.main import run_command, status_of

    monkeypatch.setenv("COMP_LINE", line)
    assert status_of(run_command, ["-sc", "query=bash"]) == 0
    assert capsys.readouterr().out.split() == expected


@pytest.mark.skipif(not shutil.which("bash"), reason="needs Bash")
def test_bash_passes_its_line_to_the_command_and_takes_the_answer(capsys):
    scripts = []
    for action in ("install", "uninstall"):
        complete([f"{action}=bash"])
        scripts.append(capsys.readouterr().out)
    session = f"""
    fsbench() {{ echo "$*" "$(printenv COMP_LINE)"; }}
    {scripts[0]}
    COMP_LINE="fsbench max_f"; $(complete -p fsbench | sed 's/.*-F //'); printf '%s|' "${{COMPREPLY[@]}}"
    {scripts[1]}
    complete -p"""
    assert subprocess.check_output(["bash", "-c", session], text=True) == "-sc|query=bash|fsbench|max_f|"
