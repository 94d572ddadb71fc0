"""Many states of one puzzle, as arrays."""

import reprlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, SupportsIndex, overload

import numpy as np
from _redcar import native
from _redcar.native import Board
from numpy.typing import ArrayLike, NDArray

_LARGEST_ESTIMATE = 1e30


class States:
    """Arrangements of the pieces of `board`, which has their lengths and lines, the walls, the exit and any goal board.

    `positions` is `uint8[states, pieces]`, with the pieces in the order of `board.pieces`. It holds the left column of
    a horizontal piece, and the top row of a vertical one. `states[3]` is a `Board`. A slice, a mask or an array of
    indices gives `States`.
    """

    __slots__ = ("board", "positions")

    def __init__(self, board: Board, positions: NDArray[np.uint8]) -> None:
        if positions.dtype != np.uint8 or positions.shape[1:] != (board.piece_count,):
            raise ValueError(
                f"positions are uint8[states, {board.piece_count}], not {positions.dtype}{list(positions.shape)}"
            )
        self.board = board
        self.positions = positions

    def planes(self) -> NDArray[np.int8]:
        """The environment's observation of each state: `int8[states, planes, height, width]`."""
        planes = native.planes(self.board, self.positions.tobytes())
        return np.ndarray((len(self), *planes_shape(self.board)), np.int8, planes)

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Board: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> "States": ...
    def __getitem__(self, index: SupportsIndex | slice | Sequence[int] | NDArray[Any]) -> "Board | States":
        chosen = self.positions[index]
        return self.board.rearranged(chosen.tolist()) if chosen.ndim == 1 else States(self.board, chosen)

    def __iter__(self) -> Iterator[Board]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self)} states of {self.board!r}>"


HeuristicFunction = Callable[[States], ArrayLike]


def estimates_of(function: HeuristicFunction, board: Board, positions: bytearray) -> bytes:
    """Calls a user's heuristic for the native code, which takes one float32 for each state."""
    count = len(positions) // board.piece_count
    result = function(from_bytes(board, positions))
    estimates = np.asarray(result)
    if estimates.dtype.kind not in "biuf":
        raise ValueError(f"the heuristic must give numbers, but it gave {reprlib.repr(result)}")
    if estimates.shape not in ((count,), (count, 1)):
        raise ValueError(
            f"the heuristic must give one number for each state, in the shape ({count},), but its shape is "
            f"{estimates.shape}"
        )
    if estimates.dtype.kind == "f":
        largest = estimates.max()
        if np.isnan(largest):
            state = from_bytes(board, positions)[int(np.isnan(estimates).argmax())]
            raise ValueError(f"the heuristic gave NaN for {state}")
        # Only a true infinity may say that a state is a dead end.
        if estimates.itemsize > 4 and largest > _LARGEST_ESTIMATE:
            estimates = np.where(np.isinf(estimates), estimates, np.minimum(estimates, _LARGEST_ESTIMATE))
    return estimates.astype(np.float32, copy=False).tobytes()


def planes_shape(board: Board) -> tuple[int, int, int]:
    """A goal board adds two planes."""
    return 3 if board.goal is None else 5, board.height, board.width


def from_bytes(board: Board, positions: bytearray) -> States:
    """The native code passes states as one byte for each piece."""
    return States(board, np.frombuffer(positions, np.uint8).reshape(-1, board.piece_count))


def with_distances(board: Board, positions: bytearray, layers: list[int]) -> tuple[States, NDArray[np.int32]]:
    """The result of `Oracle.arrays`. `layers` counts the states at each distance."""
    states = from_bytes(board, positions)
    if not layers:
        return states, np.full(len(states), -1, np.int32)
    return states, np.repeat(np.arange(len(layers), dtype=np.int32), layers)
