"""The `redcar` command of the wheel."""

import os
import signal
import sys

from . import native

#: Starts the command in a new process.
PROGRAM = (sys.executable, os.path.join(os.path.dirname(__file__), "__main__.py"))


def main() -> None:
    """Runs the command in `sys.argv`, and exits with its code."""
    # Python's own handler only sets a flag, which no command looks at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(native.run_command(PROGRAM[0], PROGRAM[1:], sys.argv[1:], native.__file__))
