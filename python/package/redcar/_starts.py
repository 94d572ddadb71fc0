"""What both forms of the environment share: the spaces, and where episodes start."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from _redcar.native import Board, ClusterMaker, Pool, board_of, boards_of, not_excluded

from ._datasets import width_and_height
from ._searches import Metric
from ._states import planes_shape

Lengths = tuple[int, int]

_MOST_PIECES = 64
_DEFAULT_LENGTHS = (2, 12)
_SEEDS = 2**62


class Starts:
    """Episodes start from the user's puzzles, from a pool of clusters, or each in a new cluster."""

    def __init__(
        self,
        size: int | tuple[int, int],
        min_moves: int | None,
        max_moves: int | None,
        *,
        walls: int,
        max_states: int,
        metric: Metric,
        puzzles: Iterable[Board | str] | None,
        exclude: Iterable[Board | str],
        pool: int | None,
        pool_seed: int,
    ) -> None:
        if metric not in ("moves", "steps"):
            raise ValueError(f"the metric is `moves` or `steps`, not {metric!r}")
        self._metric, self._exclude = metric, boards_of(exclude)
        self._lengths: Lengths | None = None
        self._pool: Pool | None = None
        if puzzles is None:
            width, height = width_and_height(size)
            if min(width, height) < 1 or not 2 <= width * height <= 256:
                raise ValueError(f"a board has from 2 to 256 cells, not {width}x{height}")
            self.shape, self._exit, self._max_pieces = (3, height, width), "right", _most_pieces(width * height, 0)
            self._kind = {"size": (width, height), "walls": walls, "max_states": max_states}
            self._lengths = _lengths(min_moves, max_moves, _DEFAULT_LENGTHS)
            if pool is not None:
                if pool < 1:
                    raise ValueError(f"a pool has 1 cluster or more, not {pool}")
                self._pool = self._new_clusters(pool, self._lengths[1], np.random.default_rng(pool_seed))
        elif (min_moves, max_moves) != (None, None):
            raise ValueError("give puzzles or a range of moves, not both")
        else:
            boards = boards_of(puzzles)
            if not boards:
                raise ValueError("there are no puzzles")
            self.shape, self._exit = planes_shape(boards[0]), boards[0].exit
            self._max_pieces = _most_pieces(boards[0].width * boards[0].height, max(b.piece_count for b in boards))
            boards = not_excluded(boards, self._exclude) if self._exclude else boards
            if not boards:
                raise ValueError("all of the puzzles are excluded")
            self._pool = self._pool_of(boards)

    def observation_space(self) -> "gymnasium.spaces.Space[Any]":
        return gymnasium.spaces.Box(0, self._max_pieces, self.shape, np.int8)

    def action_space(self) -> "gymnasium.spaces.Discrete[np.int64]":
        reach = 1 if self._metric == "steps" else max(self.shape[1:]) - 1
        return gymnasium.spaces.Discrete(self._max_pieces * 2 * reach)

    def choose(self, options: Mapping[str, Any] | None, rng: np.random.Generator) -> tuple[Pool, Lengths | None]:
        """The pool and the lengths for a reset with these options."""
        options = options or {}
        if "board" in options:
            return self._pool_of([board_of(options["board"])]), None
        least, most = options.get("min_moves"), options.get("max_moves")
        if self._lengths is None:
            if (least, most) != (None, None):
                raise ValueError("give puzzles or a range of moves, not both")
            assert self._pool is not None
            return self._pool, None
        least, most = _lengths(least, most, self._lengths)
        if self._pool is None:
            length = int(rng.integers(least, most + 1))
            return self._new_clusters(1, length, rng), (length, length)
        if most > self._lengths[1]:
            raise ValueError(f"the pool was made for lengths up to {self._lengths[1]}, not {most}")
        return self._pool, (least, most)

    @cached_property
    def _maker(self) -> ClusterMaker:
        return ClusterMaker({**self._kind, "pieces": None, "wide": False, "seed": 0}, self._metric, self._exclude)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_maker"}

    def _new_clusters(self, count: int, length: int, rng: np.random.Generator) -> Pool:
        return Pool(self._maker.make(seeds(rng, count), length), self._metric, self._max_pieces)

    def _pool_of(self, boards: list[Board]) -> Pool:
        planes, height, width = self.shape
        for board in boards:
            if (board.width, board.height, board.exit) != (width, height, self._exit):
                raise ValueError(f"{board} is not {width}x{height} with its exit on the {self._exit} side")
            if planes_shape(board)[0] != planes:
                raise ValueError(
                    f"{board} has {'no' if board.goal is None else 'a'} goal board, unlike this environment's puzzles. "
                    "A goal board adds two planes to the observation, so all of `puzzles` have one, or none has"
                )
        return Pool(boards, self._metric, self._max_pieces)


def seeds(rng: np.random.Generator, count: int) -> list[int]:
    """Seeds for the native code."""
    return [int(seed) for seed in rng.integers(_SEEDS, size=count)]


def _most_pieces(cells: int, seen: int) -> int:
    return min(max(cells // 2, seen), _MOST_PIECES)


def _lengths(least: int | None, most: int | None, default: Lengths) -> Lengths:
    """A bound that is not given yields to the one that is."""
    if least is None:
        least = default[0] if most is None else min(default[0], most)
    if most is None:
        most = max(default[1], least)
    if not 1 <= least <= most:
        raise ValueError(f"a range of moves starts at 1 or more and does not fall, unlike {least} to {most}")
    return least, most
