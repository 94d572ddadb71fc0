"""Boards that several tests use, and the command."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

EASY = "ooBoooooBoooAABooooooooooooooooooooo"
HARD = "GBBBCCGHDDoFGHAAoFIIIJoFooEJKKLLEooo"
WALLED = "ooooooooooooAAoxoooooooooooooooooooo"
FENCE = "BCDEFGHIJKLMNo"
ENDLESS = "o" * 112 + f"AA{FENCE}oo{FENCE}" + "o" * 112
# B must go down and come back, and A must stop short of the exit.
EASY_GOAL = "ooBoooooBoooooBAAooooooooooooooooooo"


def command(*arguments, **options):
    """Runs `python -m redcar`."""
    line = [sys.executable, "-m", "redcar", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False, **options)


def rows(*arguments):
    """What a command writes as JSON Lines."""
    done = command(*arguments, "--output", "jsonl")
    assert done.stdout, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
