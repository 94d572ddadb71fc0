"""The `redcar` command of the wheel. Options that come before the command's name add Python heuristics:

--python-heuristic NAME=MODULE:FUNCTION   or NAME=PATH.py:FUNCTION
--python-admissible NAME                  declares that it never overestimates
--python-path FOLDER                      where to look for modules; by default, the current folder
"""

import os
import signal
import sys
from typing import TYPE_CHECKING

from . import native

if TYPE_CHECKING:
    from .heuristics import Heuristic

#: Starts the command in a new process.
PROGRAM = (sys.executable, os.path.join(os.path.dirname(__file__), "__main__.py"))

_OPTIONS = ("--python-heuristic", "--python-admissible", "--python-path")
_BAD_USAGE = 2


def main() -> None:
    """Runs the command in `sys.argv`, and exits with its code."""
    # Python's own handler only sets a flag, which no command looks at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    try:
        options = _take_options(arguments)
        heuristics = _heuristics(options, is_worker=arguments == ["worker"]) if any(options.values()) else []
        leading = [f"{option}={value}" for option, values in options.items() for value in values]
        code = native.run_command(PROGRAM[0], [*PROGRAM[1:], *leading], arguments, native.__file__, heuristics)
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        code = _BAD_USAGE
    sys.exit(code)


def _take_options(arguments: list[str]) -> dict[str, list[str]]:
    """Removes the leading options from `arguments`."""
    options: dict[str, list[str]] = {option: [] for option in _OPTIONS}
    while arguments and arguments[0].partition("=")[0] in options:
        option, has_value, value = arguments.pop(0).partition("=")
        if not has_value and not arguments:
            raise ValueError(f"{option} needs a value")
        options[option].append(value if has_value else arguments.pop(0))
    return options


def _heuristics(options: dict[str, list[str]], *, is_worker: bool) -> "list[Heuristic]":
    """It also makes the paths in `options` absolute, since a worker may start in another folder."""
    import traceback

    from .heuristics import Heuristic

    targets, admissible, folders = options.values()
    folders[:] = [os.path.abspath(folder) for folder in folders or ["."]]
    sys.path[:0] = folders
    # Standard output carries the command's results.
    sys.stdout = sys.stderr

    heuristics = []
    for index, given in enumerate(targets):
        name, _, target = given.partition("=")
        heuristics.append(Heuristic.named_by(name, target, admissible=name in admissible))
        place, _, function = target.rpartition(":")
        if place.endswith(".py"):
            targets[index] = f"{name}={os.path.abspath(place)}:{function}"
    for name in set(admissible) - {heuristic.name for heuristic in heuristics}:
        raise ValueError(f"{name} is declared admissible, but is not one of the Python heuristics")

    # A worker loads only what its strategy uses. Any other command shows a fault now, and keeps loading off its clock.
    for heuristic in [] if is_worker else heuristics:
        try:
            heuristic.load()
        except Exception as error:
            traceback.print_exc()
            raise ValueError(f"the heuristic {heuristic.name} could not be loaded: {error!r}") from error
    return heuristics
