"""Grading, generating and deduplicating."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from _redcar import native
from _redcar.native import Board, Limits, Search

from ._searches import Grade, Metric

Answer = str | Sequence[str] | None
AnyBoard = TypeVar("AnyBoard", bound=Board | str)


class TooFewPuzzles(ValueError):
    """`generate` ran out of time or of new puzzles. Those that it found are in `boards`."""

    boards: list[Board]


def score(
    board: Board | str,
    answer: Answer,
    metric: Metric = "moves",
    *,
    strategy: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
    node_limit: int | None = None,
) -> Grade:
    """Grades free text, or a list of moves. A bad answer gets a verdict, and never raises."""
    limits = Limits(threads, time_limit, memory_limit, node_limit)
    return Grade(**json.loads(native.score_many([board], [answer], Search(strategy, metric), limits)[0]))


def score_many(
    boards: Iterable[Board | str],
    answers: Iterable[Answer],
    metric: Metric = "moves",
    *,
    strategy: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
    node_limit: int | None = None,
) -> list[Grade]:
    """Grades each answer on the board with the same index, in parallel. A repeated board is solved once."""
    limits = Limits(threads, time_limit, memory_limit, node_limit)
    grades = native.score_many(boards, list(answers), Search(strategy, metric), limits)
    return [Grade(**json.loads(grade)) for grade in grades]


def generate(
    count: int | None = None,
    *,
    size: int | tuple[int, int] = 6,
    min_moves: int = 10,
    max_moves: int | None = None,
    per_length: int | None = None,
    hardest: bool = False,
    start: Iterable[Board | str] = (),
    metric: Metric = "moves",
    minimal: bool = False,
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
    if per_length is not None and (count is not None or hardest):
        raise ValueError(f"give {'hardest' if hardest else 'count'} or per_length, not both")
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
        "metric": metric,
        "minimal": minimal,
        "hardest": hardest,
    }
    boards, shortfall = native.generate(kind, order, exclude, start, Limits(threads, time_limit, None, None))
    if shortfall is not None:
        error = TooFewPuzzles(shortfall)
        error.boards = boards
        raise error
    return boards


def dedupe(
    boards: Iterable[AnyBoard],
    by: Literal["board", "cluster"] | None = None,
    *,
    exclude: Iterable[Board | str] = (),
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
) -> list[AnyBoard]:
    """The first of each board or cluster that is not in `exclude`, whatever its labels, reflection or rotation.

    By default, repeats are found by board, and `exclude` goes by cluster. `by` makes both go one way.
    """
    boards = list(boards)
    is_first = native.dedupe(boards, by, exclude, Limits(threads, time_limit, memory_limit, None))
    return [board for board, keep in zip(boards, is_first, strict=True) if keep]


def width_and_height(size: int | tuple[int, int]) -> tuple[int, int]:
    """From a board's side, or from both."""
    width, height = size if isinstance(size, Sequence) else (size, size)
    return width, height
