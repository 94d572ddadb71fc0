"""Solving, grading, generating and deduplicating."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Literal, TypeVar

from . import _native
from ._native import Board, Limits

Metric = Literal["moves", "steps"]
Answer = str | Sequence[str] | None
AnyBoard = TypeVar("AnyBoard", bound=Board | str)


class Record(SimpleNamespace):
    """The fields of a record of `redcar solve`, as attributes. `vars(record)` gives them as a dictionary."""

    id: str
    status: Literal["solved", "unsolvable", "stopped"]
    reason: str | None
    stop: str | None = None
    cost: int | None
    moves: list[str] | None
    optimal: bool
    lower_bound: int
    strategy: str
    metric: Metric
    threads: int
    seconds: float
    expanded: int | None
    generated: int | None
    stored: int | None
    layers: list[int] | None
    options: dict[str, Any]
    details: dict[str, Any]
    board: str
    puzzle_hash: str
    canonical: str


@dataclass(frozen=True)
class Grade:
    """An answer's verdict, as from `redcar score`. It is `None` for a solution that a limit left undecided."""

    verdict: Literal["optimal", "suboptimal", "illegal", "incomplete", "unreadable", "missing"] | None
    cost: int | None
    optimum: int | None
    illegal_move: int | None
    reason: str | None


class TooFewPuzzles(ValueError):
    """`generate` ran out of time or of new puzzles. Those that it found are in `boards`."""

    boards: list[Board]


def solve(
    board: Board | str,
    strategy: str = "auto",
    metric: Metric = "moves",
    *,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
) -> Record:
    """Solves one board with any strategy of `redcar list`. At a limit, the record's status is `"stopped"`."""
    return Record(**json.loads(_native.solve(board, strategy, metric, Limits(threads, time_limit, memory_limit))))


def solve_many(
    boards: Iterable[Board | str],
    strategy: str = "auto",
    metric: Metric = "moves",
    *,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
) -> list[Record]:
    """Solves boards in parallel, each within the time limit. The records are in order, with the index as `id`."""
    records = _native.solve_many(boards, strategy, metric, Limits(threads, time_limit, memory_limit))
    return [Record(**json.loads(record)) for record in records]


def score(
    board: Board | str,
    answer: Answer,
    metric: Metric = "moves",
    *,
    strategy: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
) -> Grade:
    """Grades free text, or a list of moves. A bad answer gets a verdict, and never raises."""
    limits = Limits(threads, time_limit, memory_limit)
    return Grade(**json.loads(_native.score_many([board], [answer], strategy, metric, limits)[0]))


def score_many(
    boards: Iterable[Board | str],
    answers: Iterable[Answer],
    metric: Metric = "moves",
    *,
    strategy: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
) -> list[Grade]:
    """Grades each answer on the board with the same index, in parallel. A repeated board is solved once."""
    grades = _native.score_many(boards, list(answers), strategy, metric, Limits(threads, time_limit, memory_limit))
    return [Grade(**json.loads(grade)) for grade in grades]


def generate(
    count: int | None = None,
    *,
    size: int | tuple[int, int] = 6,
    min_moves: int = 10,
    max_moves: int | None = None,
    per_length: int | None = None,
    per_cluster: int = 1,
    exclude: Iterable[Board | str] = (),
    pieces: int | None = None,
    walls: int = 0,
    wide: bool = False,
    max_states: int = 10_000,
    seed: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
) -> list[Board]:
    """The puzzles that `redcar generate` makes with the same options, each with its `optimum`.

    Give `count` (by default 1), or `per_length` for that many of each length. None can be reached from a board of
    `exclude`. It raises `TooFewPuzzles` rather than return fewer than were asked for.
    """
    if count is not None and per_length is not None:
        raise ValueError("give count or per_length, not both")
    kind = {
        "size": width_and_height(size),
        "pieces": pieces,
        "walls": walls,
        "wide": wide,
        "max_states": max_states,
        "seed": seed,
    }
    order = {
        "min_moves": min_moves,
        "max_moves": max_moves,
        "count": 1 if count is None else count,
        "per_length": per_length,
        "per_cluster": per_cluster,
    }
    boards, shortfall = _native.generate(kind, order, exclude, Limits(threads, time_limit, None))
    if shortfall is not None:
        error = TooFewPuzzles(shortfall)
        error.boards = boards
        raise error
    return boards


def dedupe(
    boards: Iterable[AnyBoard],
    by: Literal["board", "cluster"] = "board",
    *,
    exclude: Iterable[Board | str] = (),
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
) -> list[AnyBoard]:
    """The first of each board or cluster that is not in `exclude`, whatever its labels, reflection or rotation."""
    boards = list(boards)
    is_first = _native.dedupe(boards, by, exclude, Limits(threads, time_limit, memory_limit))
    return [board for board, keep in zip(boards, is_first, strict=True) if keep]


def width_and_height(size: int | tuple[int, int]) -> tuple[int, int]:
    """From a board's side, or from both."""
    width, height = size if isinstance(size, Sequence) else (size, size)
    return width, height
