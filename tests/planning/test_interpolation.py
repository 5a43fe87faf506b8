"""Interpolations are resolved for each cell."""

from fsbench.planning.plan import split_command

GLOBAL = "# @package _global_\n"


def test_an_interpolation_follows_the_sweep_wherever_it_is_written(cells, conf):
    conf("chaotic_map/tied", "defaults: [cbda_tent]\nlam: ${optimizer.psi}")
    conf("experiment/tied", GLOBAL + "chaotic_map:\n  lam: ${optimizer.psi}")
    conf(
        "study/tied",
        "experiments:\n a: {dataset: sonar, optimizer: cbda_v2, optimizer.psi: [0.2, 0.4],"
        " chaotic_map.lam: '${optimizer.psi}'}",
    )
    swept = "-m optimizer=cbda_v2 optimizer.psi=0.2,0.4"
    expected = [cells(f"optimizer=cbda_v2 optimizer.psi={psi} chaotic_map.lam={psi}")[0].key for psi in (0.2, 0.4)]
    for words in ("chaotic_map.lam=${optimizer.psi}", "chaotic_map=tied", "+experiment=tied"):
        assert [cell.key for cell in cells(f"{swept} {words}")] == expected
    assert [cell.key for cell in cells("study=tied")] == expected
    assert cells("optimizer=cbda_v2 chaotic_map=tied")[0].settings["chaotic_map"]["lam"] == 0.6  # The class's default.


def test_a_path_may_be_interpolated(monkeypatch):
    monkeypatch.setenv("SCRATCH", "/my scratch")
    command, _ = split_command(["runs_dir=${oc.env:SCRATCH}/${optimizer}-${seed}", "optimizer=pso"])
    assert command.runs_dir == "/my scratch/pso-0"
