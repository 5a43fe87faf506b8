from fsbench.report.build import report_runs


def test_a_report_is_written_again_only_if_its_runs_or_its_files_changed(bench):
    def page_file():
        return report_runs(bench.store, bench.out, figures=False).stat().st_ino

    bench.add("sonar", "cbda", [0.1, 0.2])
    first = page_file()
    assert page_file() == first

    bench.add("sonar", "cbda", [0.1, 0.4])
    page_file()
    assert "0.2500" in bench.text()

    (bench.out / "README.md").write_text("edited")
    (bench.out / "tables" / "fitness.csv").unlink()
    page_file()
    assert "0.2500" in bench.text() and bench.table("fitness")
