"""Reading and drawing."""

import json
import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import Board

_READ_OPTIONS = ("format", "target", "size", "exit", "empty", "walls", "columns", "encoding")


def parse(text: str, **options: Any) -> Board:
    """One board, in any format that the command line reads.

    Options override what is detected: `format`, `target`, `size=(width, height)`, `exit`, `columns`, and the lists of
    marks `empty` and `walls`.
    """
    return _native.parse(text, _as_json(options))


def read(source: str | os.PathLike[str], **options: Any) -> list[Board]:
    """Every board of a file, a folder, or a suite such as `"@quick"`. It takes `encoding` and the options of `parse`."""
    boards, notes = _native.read(os.fspath(source), _as_json(options))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return boards


def render(board: Board | str) -> NDArray[np.uint8]:
    """The board's picture as an RGB array of shape `(height, width, 3)`, as `redcar render` draws it."""
    height, width, rgb = _native.pixels(board)
    return np.ndarray((height, width, 3), np.uint8, rgb)


def _as_json(options: dict[str, Any]) -> str:
    for name in options:
        if name not in _READ_OPTIONS:
            raise ValueError(f"{name} is not an option; the options are {', '.join(_READ_OPTIONS)}")
    return json.dumps(options)
