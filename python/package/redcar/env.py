"""The Gymnasium environment `redcar/RushHour-v0`."""

from collections.abc import Iterable
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._boards import render
from ._native import Board, Episode, Oracle, random_start
from ._searches import width_and_height

Observation = NDArray[np.int8]

_MOST_PIECES = 64


class RushHourEnv(gymnasium.Env[Observation, SupportsIndex]):
    """Rush Hour, one slide a step. Each step's reward is -1, so the best return is minus the first `distance`.

    An observation has the shape `(3, height, width)`. Plane 0 holds the number of the horizontal piece on each cell,
    plane 1 that of the vertical piece, and plane 2 a 1 for each wall. The target is number 1.

    With `reach = max(width, height) - 1`, action `(2 * (number - 1) + forward) * reach + cells - 1` slides a piece,
    where `forward` is 1 for right or down. An illegal action moves nothing.

    `info` has `action_mask`, the true `distance` to the goal in moves, and whether the action was `legal`.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own declaration)

    def __init__(
        self,
        size: int | tuple[int, int] = 6,
        min_moves: int | None = None,
        max_moves: int | None = None,
        *,
        walls: int = 0,
        max_states: int = 2000,
        puzzles: Iterable[Board | str] | None = None,
        render_mode: str | None = None,
    ) -> None:
        """Each episode is a new puzzle, whose length is drawn evenly from the range: by default 2 to 12 moves.

        Its cluster has at most about `max_states` boards. With `puzzles`, which must share one size and exit side,
        an episode is one of those instead.
        """
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"the render modes are ansi and rgb_array, not {render_mode!r}")
        self.render_mode = render_mode
        self._puzzles = None if puzzles is None else [_as_board(board) for board in puzzles]
        if self._puzzles is None:
            width, height = width_and_height(size)
            self._exit, self._max_pieces = "right", min(width * height // 2, _MOST_PIECES)
        elif not self._puzzles:
            raise ValueError("there are no puzzles")
        elif (min_moves, max_moves) != (None, None):
            raise ValueError("give puzzles or a range of moves, not both")
        else:
            width, height, self._exit = self._puzzles[0].width, self._puzzles[0].height, self._puzzles[0].exit
            most = max(len(board.pieces) for board in self._puzzles)
            self._max_pieces = min(max(width * height // 2, most), _MOST_PIECES)
        if min(width, height) < 1 or not 2 <= width * height <= 256:
            raise ValueError(f"a board has from 2 to 256 cells, not {width}x{height}")
        self._shape = (3, height, width)
        for board in self._puzzles or ():
            self._check_fits(board)
        self._kind = {"size": (width, height), "pieces": None, "walls": walls, "wide": False, "max_states": max_states}
        self._lengths = _lengths(min_moves, max_moves, (2, 12))
        self._episode: Episode | None = None
        self.observation_space = gymnasium.spaces.Box(0, self._max_pieces, self._shape, np.int8)
        self.action_space = gymnasium.spaces.Discrete(self._max_pieces * 2 * (max(width, height) - 1))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. For this one alone, `options` may give a `board`, or `min_moves` and `max_moves`."""
        super().reset(seed=seed)
        options = options or {}
        if "board" in options or self._puzzles:
            board = _as_board(options["board"]) if "board" in options else self._any_puzzle()
            self._check_fits(board)
            oracle = Oracle(board)
            if not oracle.distance():
                raise ValueError(f"{board} is {'already solved' if board.is_solved else 'unsolvable'}")
        else:
            least, most = _lengths(options.get("min_moves"), options.get("max_moves"), self._lengths)
            moves, puzzle_seed = self.np_random.integers((least, 0), (most + 1, 2**62)).tolist()
            oracle, board = random_start({**self._kind, "seed": puzzle_seed}, moves)
        self._episode = Episode(oracle, board, self._max_pieces)
        return self._view(self._episode, True)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Slides a piece. The episode ends when the target touches the exit."""
        episode = self._started()
        observation, info = self._view(episode, episode.step(action))
        return observation, -1.0, info["distance"] == 0, False, info

    def render(self) -> Any:
        """The board as text, or as an RGB array."""
        if self.render_mode is None:
            return None
        return self.board.draw() if self.render_mode == "ansi" else render(self.board)

    @property
    def board(self) -> Board:
        """The board as it stands now."""
        return self._started().board

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name that maskable agents look for."""
        return np.frombuffer(self._started().view()[1], np.bool_)

    def legal_actions(self) -> dict[str, int]:
        """The action of each legal move, such as `B+2`."""
        return dict(self._started().legal_actions())

    def best_actions(self) -> list[int]:
        """Every action that starts an optimal solution."""
        return self._started().best_actions()

    def _started(self) -> Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._episode

    def _view(self, episode: Episode, legal: bool) -> tuple[Observation, dict[str, Any]]:
        planes, mask, distance = episode.view()
        info = {"action_mask": np.frombuffer(mask, np.int8), "distance": distance, "legal": legal}
        return np.ndarray(self._shape, np.int8, planes), info

    def _any_puzzle(self) -> Board:
        assert self._puzzles
        return self._puzzles[self.np_random.integers(len(self._puzzles))]

    def _check_fits(self, board: Board) -> None:
        _, height, width = self._shape
        if (board.width, board.height, board.exit) != (width, height, self._exit):
            raise ValueError(f"{board} is not {width}x{height} with its exit on the {self._exit} side")


def _as_board(board: Board | str) -> Board:
    return Board(board) if isinstance(board, str) else board


def _lengths(least: int | None, most: int | None, default: tuple[int, int]) -> tuple[int, int]:
    """A bound that is not given yields to the one that is."""
    if least is None:
        least = default[0] if most is None else min(default[0], most)
    if most is None:
        most = max(default[1], least)
    if not 1 <= least <= most:
        raise ValueError(f"a range of moves starts at 1 or more and does not fall, unlike {least} to {most}")
    return least, most
