"""Reading and drawing."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from _redcar import native
from _redcar.native import Board
from numpy.typing import NDArray

from ._command import as_arguments


def parse(text: str, **options: Any) -> Board:
    """One board, in any format that the command line reads. It gives the command line's warnings too.

    The command line's reading options override what is detected: `format`, `target`, `size`, `exit`, `empty`, `wall`,
    `coordinates` and `columns`. A size may be `(width, height)`, and what is joined by commas there may be a list.
    """
    return native.parse(text, reading_arguments(options))


def read(source: str | os.PathLike[str], **options: Any) -> list[Board]:
    """Every board of a file, a folder, or a suite such as `"@quick"`. It takes `encoding` and the options of `parse`."""
    return native.read(os.fspath(source), reading_arguments(options))


def render(board: Board | str) -> NDArray[np.uint8]:
    """The board's picture as an RGB array of shape `(height, width, 3)`, as `redcar render` draws it."""
    height, width, rgb = native.pixels(board)
    return np.ndarray((height, width, 3), np.uint8, rgb)


def reading_arguments(options: Mapping[str, Any]) -> list[str]:
    """`walls`, as a `Board` calls them, is `--wall`."""
    return as_arguments({"wall" if name == "walls" else name: value for name, value in options.items()})
