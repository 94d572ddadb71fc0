"""The manual's code, and the example."""

import csv
import re
import subprocess
import sys

import pytest
from common import ROOT

BLOCKS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("number", range(len(BLOCKS)))
def test_the_code_in_the_manual_runs(number, tmp_path):
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", BLOCKS[number]], cwd=tmp_path, check=True)


def test_the_example_goes_from_nothing_to_a_report(tmp_path):
    small = ["--test", "3", "--train", "20", "--min-moves", "6"]
    subprocess.run(
        [sys.executable, ROOT / "docs/examples/learned_heuristic.py", tmp_path / "study", *small], check=True
    )
    with (tmp_path / "study/experiment/runs.csv").open(encoding="utf-8") as table:
        verdicts = [row["verdict"] for row in csv.DictReader(table) if row["heuristic"] == "net"]
    assert len(verdicts) == 3 * 3 and set(verdicts) <= {"solved", "optimal"}
    assert (tmp_path / "study/experiment/report.html").exists()
