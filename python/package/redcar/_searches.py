"""Solving, hints and analysis."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

from _redcar.heuristics import Heuristic
from _redcar.native import Board, Limits, Search, board_of, boards_of

from ._certificates import save_certificate
from ._states import HeuristicFunction

Metric = Literal["moves", "steps"]
Verdict = Literal["optimal", "suboptimal", "illegal", "incomplete", "unreadable", "missing", "truncated", "wrong-claim"]

#: What records call the function that `solve` is given.
_OWN_HEURISTIC = "python"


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
    name: str | None = None
    reading: str | None = None
    board: str
    goal: str | None = None
    puzzle_hash: str
    goal_hash: str | None = None
    canonical: str
    certificate: str | None = None


@dataclass(frozen=True)
class Grade:
    """An answer's verdict, as from `redcar score`. It is `None` if it takes a search, and a limit stopped that."""

    verdict: Verdict | None
    cost: int | None
    optimum: int | None
    illegal_move: int | None
    reason: str | None
    moves: list[str] | None = field(default=None, hash=False)
    legal_moves: int | None = None
    distance_left: int | None = None


class Analysis(Record):
    """A record of `redcar analyze`. With `count`, it adds only `states`. What a limit left open is `None`."""

    states: int | None = None
    by_distance: list[int] | None = None
    hardest_cost: int | None = None
    hardest_board: str | None = None
    optimal_solutions: int | None = None
    minimal: bool | None = None
    heuristics: dict[str, Any] | None = None


@dataclass(frozen=True)
class Hint:
    """A row of `redcar hint`. `board` is the board after the moves."""

    status: Literal["solved", "unsolvable", "stopped"]
    reason: str | None
    distance: int | None
    best_moves: list[str] | None
    metric: Metric
    board: str
    name: str | None
    reading: str | None


def solve(
    board: Board | str,
    strategy: str | None = None,
    metric: Metric = "moves",
    *,
    heuristic: HeuristicFunction | None = None,
    admissible: bool = False,
    certificates: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
    node_limit: int | None = None,
) -> Record:
    """Solves one board with any strategy of `redcar list`. At a limit, the record's status is `"stopped"`.

    The strategy is `auto` by default, or `astar` if there is a `heuristic`. That is a function which takes `States` and
    gives one estimate for each. Only if it is declared `admissible` can the answer be proved.

    With the folder `certificates`, a proved answer gets a file there, and the record's `certificate` is its path.
    """
    limits = Limits(threads, time_limit, memory_limit, node_limit)
    return _solve([board_of(board)], _search(strategy, metric, heuristic, admissible), certificates, limits)[0]


def solve_many(
    boards: Iterable[Board | str],
    strategy: str | None = None,
    metric: Metric = "moves",
    *,
    heuristic: HeuristicFunction | None = None,
    admissible: bool = False,
    certificates: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
    node_limit: int | None = None,
) -> list[Record]:
    """As `solve`, in parallel, with the time limit for each board. The records are in order, with the index as `id`."""
    limits = Limits(threads, time_limit, memory_limit, node_limit)
    return _solve(boards_of(boards), _search(strategy, metric, heuristic, admissible), certificates, limits)


def _search(strategy: str | None, metric: Metric, function: HeuristicFunction | None, admissible: bool) -> Search:
    if function is None:
        return Search("auto" if strategy is None else strategy, metric)
    heuristic = _heuristic(_OWN_HEURISTIC, function, admissible)
    return Search(f"{strategy or 'astar'}:heuristic={heuristic.name}", metric, [heuristic])


def _heuristic(name: str, function: HeuristicFunction, admissible: bool) -> Heuristic:
    if not callable(function):
        raise TypeError(f"a heuristic is a function, not {function!r}; name a built-in one as in 'astar:heuristic=pdb'")
    return Heuristic(name, lambda: function, admissible)


def _solve(
    boards: list[Board], search: Search, certificates: str | os.PathLike[str] | None, limits: Limits
) -> list[Record]:
    records = []
    for fields, certificate in search.run("solve" if certificates is None else "certify", boards, limits):
        record = Record(**json.loads(fields))
        if certificates is not None and certificate is not None:
            name = "-".join(filter(None, (record.puzzle_hash, record.goal_hash, record.metric)))
            record.certificate = save_certificate(certificate, certificates, name)
        records.append(record)
    return records


def hint(
    board: Board | str,
    after: str | Sequence[str] | None = None,
    metric: Metric = "moves",
    *,
    strategy: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
    node_limit: int | None = None,
) -> Hint:
    """The distance to the goal once the moves `after` are played, and every move that starts an optimal solution.

    Unlike an `Oracle` it never needs the whole cluster, so it serves for any board that can be solved.
    """
    board = board_of(board) if after is None else board_of(board).play(after)
    [(fields, _)] = Search(strategy, metric).run("hint", [board], Limits(threads, time_limit, memory_limit, node_limit))
    record = Record(**json.loads(fields))
    best_moves = record.details.get("best_moves")
    return Hint(record.status, record.reason, record.cost, best_moves, metric, str(board), board.name, board.reading)


def analyze(
    board: Board | str,
    metric: Metric = "moves",
    *,
    heuristic: str | HeuristicFunction | Iterable[str | HeuristicFunction] = (),
    count: bool = False,
    strategy: str = "par-bfs",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: str | None = None,
    node_limit: int | None = None,
) -> Analysis:
    """Facts about the board's whole cluster. With `count`, `strategy` only counts its states, which takes less.

    Each `heuristic` is a built-in one's name or a function, and is compared with the true distance of every state. The
    figures are in `heuristics`, under that name or the function's own.
    """
    given = (
        heuristic.split(",") if isinstance(heuristic, str) else [heuristic] if callable(heuristic) else list(heuristic)
    )
    if count and given:
        raise ValueError("give count or heuristic, not both")
    # A function may be called what a built-in heuristic is, so the native code knows each by its place.
    keys = [each.strip() if isinstance(each, str) else f"{_OWN_HEURISTIC}{place}" for place, each in enumerate(given)]
    names = [each.strip() if isinstance(each, str) else getattr(each, "__name__", _OWN_HEURISTIC) for each in given]
    if len(set(names)) < len(names):
        raise ValueError(f"the heuristics need different names, unlike {', '.join(names)}")
    own = [_heuristic(key, each, False) for key, each in zip(keys, given, strict=True) if not isinstance(each, str)]
    limits = Limits(threads, time_limit, memory_limit, node_limit)
    [(fields, _)] = Search(strategy, metric, own, keys).run("count" if count else "analyze", [board_of(board)], limits)
    record = Analysis(**json.loads(fields))
    if count:
        record.strategy = f"count {record.strategy}"
    else:
        record.strategy, record.options = "analyze", {}
    for name in Analysis.__annotations__:
        fact = record.details.pop(name, None)
        # A count may pass 64 bits, so it comes as digits.
        setattr(record, name, int(fact) if name in ("states", "optimal_solutions") and fact is not None else fact)
    if record.heuristics is not None:
        record.heuristics = {name: record.heuristics[key] for name, key in zip(names, keys, strict=True)}
    return record
