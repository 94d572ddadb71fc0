"""The `redcar` command that the wheel carries."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import redcar
from common import EASY, ENDLESS, HARD, command, rows

SCRIPT = Path(sys.executable).with_name("redcar")


def test_the_script_is_installed_and_starts_without_numpy():
    logged = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([SCRIPT, "--version"], capture_output=True, text=True, env=logged, check=True)
    assert done.stdout == f"redcar {redcar.__version__}\n"
    assert "_redcar" in done.stderr and "numpy" not in done.stderr


def test_it_gives_the_commands_output_and_exit_codes():
    assert rows("solve", HARD)[0]["cost"] == 44
    assert command("solve", HARD, "--strategy", "bfs", "--node-limit", "10").returncode == 3
    wrong = command("solv")
    assert wrong.returncode == 2 and "Usage: redcar" in wrong.stderr


def test_it_starts_its_own_ranks_and_workers(tmp_path):
    assert [row["cost"] for row in rows("solve", HARD, EASY, "--processes", "2")] == [44, 2]
    done = command("compare", EASY, "--strategies", "bfs", "--repeat", "1", "--out", tmp_path / "runs")
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "runs/runs.jsonl").read_text())["cost"] == 2


@pytest.mark.parametrize("name", ["solve", "convert"])
def test_ctrl_c_ends_it(name):
    arguments = [SCRIPT, name, "-", *(["--to", "json"] if name == "convert" else ["--output", "jsonl"])]
    # A background job starts with the signal ignored, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, **pipes) as running:
        # This is more than a pipe holds, so the command is reading by the time it has been written.
        running.stdin.write(f"{EASY}\n".encode() * 2500 + f"{ENDLESS}\n".encode())
        running.stdin.flush()
        running.send_signal(signal.SIGINT)
        assert running.wait(60) in (130, -signal.SIGINT)
        assert b"Traceback" not in running.stderr.read()
