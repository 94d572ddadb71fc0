"""Experiments with Python heuristics."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import redcar
from common import EASY, EASY_GOAL, HARD, command

MODEL = """
import os

print("chatter on standard output")
with open("loads.txt", "a") as log:
    print(os.getpid(), file=log)

def zero(states):
    ballast = b"x" * 2_000_000
    return [0 * len(ballast)] * len(states)

def failing(states):
    raise KeyError("no such weights")
"""
ONCE = {"out": "study", "repeat": 1, "threads": 1}


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.py").write_text(MODEL)


def test_a_heuristic_enters_an_experiment_and_its_worker_loads_it_once():
    boards = [redcar.Board(HARD, name="007"), redcar.Board(EASY), redcar.Board(EASY).play("B+1")]
    strategies = ["bfs", "astar:heuristic=net"]
    rows = redcar.compare(boards, strategies, heuristics={"net": "model:zero"}, admissible=True, **ONCE)
    assert sorted((row["cost"], row["verdict"]) for row in rows) == [(2, "optimal")] * 4 + [(44, "optimal")] * 2
    assert {row["name"] for row in rows} == {"007", None} and Path("study/report.html").exists()
    # The command loads it too, to show a fault before any run.
    assert len(Path("loads.txt").read_text().split()) == 2


def test_a_goal_board_reaches_the_experiment():
    board = redcar.Board(EASY).with_goal(EASY_GOAL)
    rows = redcar.compare(board, "bfs,astar:heuristic=net", heuristics={"net": "model.py:zero"}, **ONCE)
    assert [row["cost"] for row in rows] == [3, 3]


def test_a_run_whose_heuristic_raises_has_failed():
    with pytest.warns(UserWarning, match="KeyError.*no such weights"):
        rows = redcar.compare(HARD, "bfs,astar:heuristic=net", heuristics={"net": "model:failing"}, **ONCE)
    assert sorted(row["verdict"] for row in rows) == ["failed", "optimal"]


def test_an_experiment_resumes_only_with_the_same_heuristic():
    def run(**options):
        return redcar.compare(
            [redcar.Board(EASY)], "gbfs:heuristic=net", heuristics={"net": "model:zero"}, **ONCE, **options
        )

    assert run() == run(resume=True)
    with pytest.raises(ValueError, match="--resume"):
        run()
    Path("model.py").write_text(MODEL.replace("0 * len", "1 * len"))
    with pytest.raises(ValueError, match="heuristic-fingerprint"):
        run(resume=True)


@pytest.mark.parametrize(
    ("heuristics", "message"),
    [
        ({"net": "nowhere:zero"}, "no Python module nowhere"),
        ({"net": "model:absent"}, "no attribute 'absent'"),
        ({"net": "model"}, "module:function"),
        ({"net": lambda states: 0}, "top level of a file"),
        ({"pdb": "model:zero"}, "already a heuristic called pdb"),
        ({"a:b": "model:zero"}, "cannot name a heuristic"),
    ],
)
def test_a_heuristic_that_cannot_be_used_is_refused_before_any_run(heuristics, message):
    with pytest.raises(ValueError, match=message):
        redcar.compare(EASY, "bfs", heuristics=heuristics, **ONCE)
    assert not Path("study").exists()


def test_a_script_with_no_main_guard_does_not_start_itself_for_ever():
    call = f"import redcar\nredcar.compare({EASY!r}, heuristics={{'net': zero}}, out='study')"
    Path("script.py").write_text(MODEL + call)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "if __name__" in done.stderr


def test_the_command_takes_a_heuristic_to_its_other_processes():
    options = ["--strategy", "astar:heuristic=net", "--processes", "2", "--output", "jsonl"]
    done = command("--python-heuristic", "net=model:zero", "--python-admissible=net", "solve", HARD, EASY, *options)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(record["cost"], record["optimal"]) for record in records] == [(44, True), (2, True)]
