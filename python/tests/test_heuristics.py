"""A Python function as a search's heuristic."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import redcar
from common import EASY, EASY_GOAL, ENDLESS, HARD, WALLED, rows

GUIDED = ["astar:batch=64", "astar:batch=1", "gbfs", "ara", "beam", "hda", "ida", "bfhs"]


def zero(states):
    return np.zeros(len(states))


def perfect(board):
    states, distances = redcar.Oracle(board).arrays()
    table = {positions.tobytes(): distance for positions, distance in zip(states.positions, distances, strict=True)}
    return lambda states: [table[positions.tobytes()] for positions in states.positions]


@pytest.mark.parametrize("strategy", GUIDED)
def test_it_guides_every_heuristic_search_but_proves_nothing_unless_declared_admissible(strategy):
    record = redcar.solve(HARD, strategy, heuristic=perfect(HARD))
    assert redcar.Board(HARD).play(record.moves).is_solved and not record.optimal
    assert record.options["heuristic"] == "python"


def test_a_perfect_heuristic_leads_straight_to_the_goal():
    record = redcar.solve(HARD, "astar:batch=1", heuristic=perfect(HARD), admissible=True)
    assert (record.cost, record.optimal) == (44, True) and record.expanded <= 45


def test_it_gets_many_states_in_a_call_on_the_callers_thread():
    calls = []

    def counting(states):
        calls.append((len(states), threading.get_ident()))
        assert states.planes().shape == (len(states), 3, 6, 6) and states.board == redcar.Board(HARD)
        return np.full((len(states), 1), 0.5, np.float32)

    record = redcar.solve(HARD, "astar:batch=512", heuristic=counting)
    sizes, threads = zip(*calls, strict=True)
    assert sum(sizes) == record.details["evaluations"] and max(sizes) > 50 and set(threads) == {threading.get_ident()}


@pytest.mark.parametrize("strategy", GUIDED)
def test_an_exception_comes_out_as_itself(strategy):
    error, calls = KeyError("mine"), []

    def failing(states):
        calls.append(states)
        if len(calls) > 3:
            raise error
        return zero(states)

    with pytest.raises(KeyError) as caught:
        redcar.solve_many([HARD] * 100, strategy, heuristic=failing)
    assert caught.value is error and caught.traceback[-1].name == "failing" and len(calls) < 20


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda states: np.zeros(len(states) + 1), "one number for each state"),
        (lambda states: np.zeros((len(states), 2)), "one number for each state"),
        (lambda states: 3, "one number for each state"),
        (lambda states: None, "must give numbers"),
        (lambda states: ["3"] * len(states), "must give numbers"),
        (lambda states: np.full(len(states), np.nan), f"NaN for {HARD}"),
    ],
)
def test_a_result_that_is_no_estimate_is_refused(function, message):
    with pytest.raises(ValueError, match=message):
        redcar.solve(HARD, heuristic=function)


def test_only_an_admissible_infinity_proves_a_dead_end():
    def constant(value):
        return lambda states: np.full(len(states), value)

    assert redcar.solve(EASY, heuristic=constant(np.inf)).status == "solved"
    assert redcar.solve(EASY, heuristic=constant(1e300), admissible=True).status != "unsolvable"
    assert redcar.solve(EASY, heuristic=constant(-5), admissible=True).cost == 2
    assert redcar.solve(WALLED, heuristic=constant(np.inf), admissible=True).status == "unsolvable"


def test_it_sees_the_goal_board():
    def misplaced(states):
        planes = states.planes()
        return (planes[:, :2] != planes[:, 3:]).any(axis=(2, 3)).sum(axis=1)

    record = redcar.solve(redcar.Board(EASY).with_goal(EASY_GOAL), heuristic=misplaced, admissible=True)
    assert (record.cost, record.optimal) == (3, True)


@pytest.mark.parametrize(("strategy", "message"), [("bfs", "heuristic"), ("mm", "goal board")])
def test_a_strategy_that_cannot_use_it_says_so(strategy, message):
    with pytest.raises(ValueError, match=message):
        redcar.solve(EASY, strategy, heuristic=zero, admissible=True)


@pytest.mark.parametrize(
    ("strategy", "function"), [("astar", zero), ("ida", zero), ("astar", lambda states: time.sleep(600))]
)
def test_ctrl_c_stops_it(strategy, function):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        redcar.solve(ENDLESS, strategy, heuristic=function, time_limit=60)


def test_an_analysis_checks_functions_beside_built_in_heuristics():
    exact = perfect(HARD)

    def doubled(states):
        return 2 * np.array(exact(states))

    analysis = redcar.analyze(HARD, heuristic=["blockers", zero, doubled])
    figures = analysis.heuristics
    assert figures["blockers"] == rows("analyze", HARD, "--heuristic", "blockers")[0]["heuristics"]["blockers"]
    assert (figures["zero"]["mean_ratio"], figures["zero"]["overestimates"]) == (0, 0)
    assert (figures["doubled"]["mean_ratio"], figures["doubled"]["overestimates"]) == (2, sum(analysis.by_distance[1:]))
    with pytest.raises(ZeroDivisionError):
        redcar.analyze(HARD, heuristic=lambda states: 1 / 0)
