"""An axis is declared once, and everything else follows from that."""

import csv
import os
import shutil
import sys

from commands import run_tool
from crosstls.base.files import PACKAGE, SOURCE

DECLARATION = """\
    colour: Annotated[
        Choice[Literal["grey", "red"]], Axis("painted {}", "The colour.", usual=True)
    ] = "grey"
"""
REPORT = """
from pathlib import Path
from crosstls.report.terminal import print_summary
from crosstls.report.writer import write_report
from harness.report.synthetic import cell, result, write_run
made = [result(cell("Ed25519", colour=colour), 5) for colour in ("grey", "red")]
print_summary(write_report(write_run(Path("run"), made)))
"""


def test_one_declaration_gives_a_key_a_flag_a_column_and_a_label(tmp_path, build_dir):
    package = shutil.copytree(PACKAGE, tmp_path / "harness/crosstls")

    module = package / "results/cell.py"
    module.write_text(module.read_text().replace("    repeat: ", f"{DECLARATION}    repeat: "))
    paths = ":".join(map(str, [package.parent, SOURCE / "tests", *sys.path]))
    environment = os.environ | {"PYTHONPATH": paths, "CROSSTLS_BUILD": str(build_dir)}

    def python(*arguments):
        command = [sys.executable, "-S", *arguments]  # An editable install would come first.
        return run_tool(*command, cwd=tmp_path, env=environment)

    (tmp_path / "plan.toml").write_text('algorithms = "ed25519"\ncolour = "Red"')
    dry_run = ("-m", "crosstls", "run", "plan.toml", "--delays", "0", "--dry-run")
    assert "colour=red" in python(*dry_run)
    assert "2 cells to measure" in python(*dry_run, "--colour", "grey,red")
    assert "Ed25519, painted red" in python("-c", REPORT)
    with (tmp_path / "run/results.csv").open() as file:
        assert [row["colour"] for row in csv.DictReader(file)] == ["grey", "red"]
