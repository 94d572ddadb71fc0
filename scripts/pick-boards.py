#!/usr/bin/env python3
"""Keeps the first boards of a given size of problem: pick-boards.py COUNT MOVES LEAST MOST < BOARDS.

A board is kept if its optimum is at least MOVES, and from LEAST to MOST states lie within that many moves of
its start. Each is printed after its optimum. The variable REDCAR names the program.
"""

import json
import os
import subprocess
import sys
from typing import Any

# Several times what a state takes, so that only a board with too many states runs out of memory.
BYTES_PER_STATE = 40
LEAST_MEGABYTES = 50


def solve(board: str, *options: str) -> dict[str, Any]:
    command = [os.environ.get("REDCAR", "redcar"), "solve", board, "--threads", "1", "--output", "jsonl"]
    run = subprocess.run([*command, *options], capture_output=True, check=False)
    record: dict[str, Any] = json.loads(run.stdout)
    return record


def states_within_optimum(board: str, most: int) -> int | None:
    """None if there are far more than `most`."""
    megabytes = max(LEAST_MEGABYTES, most * BYTES_PER_STATE // 10**6)
    record = solve(board, "--strategy", "bfs:lookahead=0", "--memory-limit", f"{megabytes}MB")
    return sum(record["layers"]) if record["optimal"] else None


def main() -> None:
    if len(sys.argv) != 5 or not all(word.isdecimal() for word in sys.argv[1:]):
        sys.exit(__doc__)
    count, moves, least, most = map(int, sys.argv[1:])
    for board in map(str.strip, sys.stdin):
        optimum = solve(board)["cost"] or 0
        if optimum >= moves and least <= (states_within_optimum(board, most) or 0) <= most:
            print(optimum, board, flush=True)
            count -= 1
            if count == 0:
                return
    sys.exit(f"the input is {count} boards short")


if __name__ == "__main__":
    main()
