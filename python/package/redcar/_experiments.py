"""Experiments, which the command runs."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from _redcar import heuristics as loading
from _redcar.command import PROGRAM
from _redcar.native import Board

from ._boards import reading_arguments
from ._command import as_arguments
from ._states import HeuristicFunction

Input = str | os.PathLike[str] | Board

#: Columns that are text even where they look like numbers.
_TEXT_COLUMNS = {
    "id",
    "name",
    "group",
    "strategy",
    "algorithm",
    "puzzle_hash",
    "reason",
    "heuristic",
    "heuristic-fingerprint",
}
_FAILED, _BAD_USAGE, _SLOWER = 1, 2, 4


def compare(
    inputs: Input | Iterable[Input],
    strategies: str | Iterable[str] | None = None,
    *,
    out: str | os.PathLike[str],
    heuristics: Mapping[str, str | HeuristicFunction] | None = None,
    admissible: bool | str | Iterable[str] = False,
    **options: Any,
) -> list[dict[str, Any]]:
    """Runs `redcar compare` into the folder `out`, and gives the rows of its `runs.csv`.

    `inputs` are files, folders, suites or boards. Each of `heuristics` is a name for strategies to use, as in
    `astar:heuristic=net`. Its function is `"module:function"`, `"path.py:function"`, or a function at the top level of
    a module. Each worker imports it once, outside the clock. `admissible` names those that never overestimate.

    The other options are the command's, such as `repeat=1`, `threads=[1, 2]`, `time_limit=10` or `resume=True`.
    A run that was wrong or failed gives a warning, and has that `verdict`.
    """
    if loading.is_loading:
        raise RuntimeError("importing this heuristic starts an experiment; put that under `if __name__ == '__main__':`")
    inputs = [inputs] if isinstance(inputs, str | os.PathLike | Board) else list(inputs)
    if not inputs:
        raise ValueError("there are no inputs")
    boards = [each for each in inputs if isinstance(each, Board)]
    sources = [os.fspath(each) for each in inputs if not isinstance(each, Board)] + ["-"] * bool(boards)
    inexact = _names(options.pop("inexact", ()))
    arguments = [
        *_heuristic_arguments(heuristics or {}, admissible),
        "compare",
        *as_arguments({"out": out, "strategies": strategies}),
        *reading_arguments(options),
        *(f"--inexact={name}" for name in inexact),
        "--",
        *sources,
    ]
    table = Path(out, "runs.csv")
    before = _version_of(table)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as puzzles:
        puzzles.writelines(map(_as_json_line, boards))
        puzzles.seek(0)
        code, errors = _run(arguments, puzzles)
    if code == _BAD_USAGE:
        raise ValueError(errors)
    # A wrong answer and a failed file share their code, but only the first leaves a new table.
    if code not in (0, _SLOWER) and (code != _FAILED or _version_of(table) == before):
        raise RuntimeError(f"redcar compare ended with code {code}. {errors}")
    rows = _read_rows(table)
    faulty = [row for row in rows if row["verdict"] in ("wrong", "failed")]
    if faulty:
        first = faulty[0]
        cause = f"{first['strategy']} on {first['id']}: {first['reason'] or first['verdict']}"
        warnings.warn(f"{len(faulty)} of {len(rows)} runs were wrong or failed; the first is {cause}", stacklevel=2)
    elif code != 0:
        warnings.warn(f"redcar compare ended with code {code}. {errors}", stacklevel=2)
    return rows


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _heuristic_arguments(
    heuristics: Mapping[str, str | HeuristicFunction], admissible: bool | str | Iterable[str]
) -> list[str]:
    declared = (list(heuristics) if admissible else []) if isinstance(admissible, bool) else _names(admissible)
    arguments = [f"--python-heuristic={name}={_target(name, function)}" for name, function in heuristics.items()]
    arguments += [f"--python-admissible={name}" for name in declared]
    # Workers must find what this process would, and a module in the current folder too.
    return arguments + [f"--python-path={folder}" for folder in [*sys.path, "."] if heuristics]


def _target(name: str, function: str | HeuristicFunction) -> str:
    """Where another process can import the function from."""
    if isinstance(function, str):
        module_name, _, attribute = function.rpartition(":")
    else:
        module_name, attribute = getattr(function, "__module__", ""), getattr(function, "__name__", "")
    module = sys.modules.get(module_name)
    place = getattr(module, "__file__", None) if module_name == "__main__" else module_name
    if place is None or not (isinstance(function, str) or getattr(module, attribute, None) is function):
        raise ValueError(
            f"workers cannot import the heuristic {name}: define it at the top level of a file, and give it as "
            "'module:function'. In a notebook, `%%writefile module.py` makes one"
        )
    return f"{place}:{attribute}" if place else attribute


def _as_json_line(board: Board) -> str:
    known = {"name": board.name, "optimum": board.optimum}
    return (
        json.dumps(json.loads(board.to_text("json")) | {key: at for key, at in known.items() if at is not None}) + "\n"
    )


def _run(arguments: list[str], puzzles: IO[str]) -> tuple[int, str]:
    """Shows the command's output as it comes, in a notebook too. It gives the exit code and the error messages."""
    errors: list[str] = []
    with subprocess.Popen(
        [*PROGRAM, *arguments],
        stdin=puzzles,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as command:
        assert command.stdout
        try:
            for line in command.stdout:
                print(line, end="", file=sys.stderr)
                if errors or line.startswith("error"):
                    errors.append(line.removeprefix("error: "))
        except BaseException:
            # The command saves its runs as it stops, and says how to resume.
            command.send_signal(signal.SIGINT)
            print(command.stdout.read(), end="", file=sys.stderr)
            command.wait()
            raise
    return command.returncode, "".join(errors).strip()


def _version_of(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def _read_rows(table: Path) -> list[dict[str, Any]]:
    with table.open(newline="", encoding="utf-8") as file:
        return [{column: _value(column, cell) for column, cell in row.items()} for row in csv.DictReader(file)]


def _value(column: str, cell: str) -> Any:
    """Numbers and booleans are written as in JSON, and an empty cell is `None`."""
    if not cell or column in _TEXT_COLUMNS:
        # The file has an apostrophe before text that a spreadsheet would take for a formula.
        return re.sub(r"^'(?=\s*[-=+@])", "", cell) or None
    try:
        return json.loads(cell)
    except ValueError:
        return cell
