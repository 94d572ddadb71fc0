"""Solving, grading, generating and the oracle."""

import doctest
import json
import os
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import redcar
from common import EASY, ENDLESS, HARD, WALLED, rows


def test_the_examples_in_docstrings_hold():
    result = doctest.testmod(redcar)
    assert result.attempted > 0 and result.failed == 0


def test_a_record_has_the_fields_of_the_command_line():
    record = redcar.solve(HARD, strategy="astar")
    assert (record.status, record.cost, record.optimal, record.strategy) == ("solved", 44, True, "astar")
    assert redcar.parse(HARD).play(record.moves).is_solved
    assert redcar.solve(EASY, metric="steps").cost == 7


def test_many_boards_keep_their_order():
    records = redcar.solve_many([HARD, WALLED, redcar.Board(EASY)] * 20, threads=4)
    assert [record.cost for record in records] == [44, None, 2] * 20


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: redcar.solve(EASY[:-1]), "35 cells"),
        (lambda: redcar.solve(EASY, strategy="astr"), "astar"),
        (lambda: redcar.solve(EASY, metric="cells"), "`moves` or `steps`"),
        (lambda: redcar.solve(EASY, threads=-1), "thread"),
        (lambda: redcar.solve_many([EASY, "nonsense"]), "board 1"),
        (lambda: redcar.parse(EASY).play("A+1"), "blocked by B"),
        (lambda: redcar.parse(EASY, colour="red"), "--colour"),
        (lambda: redcar.Oracle(EASY).distance(HARD), "cannot be reached"),
        (lambda: redcar.solve(EASY, node_limit=0), "node_limit cannot be 0"),
        (lambda: redcar.analyze(EASY, count=True, strategy="ida"), "ida cannot count"),
        (lambda: redcar.generate(-1), "count cannot be -1"),
    ],
)
def test_bad_input_raises_value_error_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_limit_stops_a_search():
    assert redcar.solve(ENDLESS, "bfs", time_limit=0.1).reason == "time limit"
    with pytest.raises(MemoryError):
        redcar.Oracle(ENDLESS, memory_limit="20MB")


def test_ctrl_c_stops_a_search_that_does_not_hold_the_gil():
    # A background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is Python code, so it can only fire while the search has let go of the GIL.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        redcar.solve(ENDLESS, "ida:heuristic=zero", time_limit=60)


def test_the_oracle_agrees_with_a_search_from_every_next_board():
    board, oracle = redcar.parse(HARD), redcar.Oracle(HARD)
    for _ in range(5):
        costs = {move: redcar.solve(board.play(move)).cost for move in board.legal_moves()}
        assert oracle.distance(board) == min(costs.values()) + 1
        assert sorted(oracle.best_moves(board)) == sorted(m for m, cost in costs.items() if cost == min(costs.values()))
        board = board.play(oracle.best_moves(board)[0])
    assert redcar.Oracle(EASY).distance(after="B+3") == 1
    assert redcar.Oracle(WALLED).distance() is None


def test_each_answer_gets_its_verdict():
    answers = ["<answer>B down 3, A right 4</answer>", ["B+1", "B+2", "A+4"], "A+4", "B+3", "no idea", None]
    grades = redcar.score_many([EASY] * 6, answers)
    assert [grade.verdict for grade in grades] == [
        "optimal",
        "suboptimal",
        "illegal",
        "incomplete",
        "unreadable",
        "missing",
    ]
    assert redcar.score(EASY, "B+1 A+4").illegal_move == 2


def test_generated_sets_are_even_seeded_and_apart():
    options = {"size": 5, "min_moves": 4, "max_moves": 6, "per_length": 5}
    test = redcar.generate(**options, threads=1)
    assert test == redcar.generate(**options, threads=3)
    assert sorted(redcar.solve(board).cost for board in test) == [4] * 5 + [5] * 5 + [6] * 5
    train = redcar.generate(**options, exclude=test)
    assert redcar.dedupe(train + test, by="cluster", exclude=test) == train
    with pytest.raises(redcar.TooFewPuzzles):
        redcar.generate(1000, size=3, min_moves=1, time_limit=1)


def test_a_board_draws_itself():
    pixels = redcar.render(EASY)
    assert pixels.dtype == np.uint8 and pixels.shape[2] == 3 and len(np.unique(pixels.reshape(-1, 3), axis=0)) > 3
    assert "<svg" in redcar.parse(EASY)._repr_svg_()
    assert len(redcar.read("@quick")) > 10


def test_objects_survive_pickling_and_worker_processes():
    board = redcar.parse(HARD)
    for value in [board, redcar.solve(board), redcar.score(board, "A+1")]:
        assert pickle.loads(pickle.dumps(value)) == value
    assert pickle.loads(pickle.dumps(redcar.Oracle(board))).distance() == 44
    with ProcessPoolExecutor(2) as pool:
        assert [record.cost for record in pool.map(redcar.solve, [board, EASY])] == [44, 2]


def test_a_node_limit_stops_a_search():
    assert redcar.solve(HARD, "bfs", node_limit=100).reason == "node limit"
    assert redcar.hint(HARD, node_limit=100).status == "stopped"
    assert redcar.analyze(HARD, node_limit=100).hardest_cost is None


@pytest.mark.parametrize("board", [HARD, WALLED])
def test_an_analysis_and_a_hint_are_the_commands(board):
    [row], analysis = rows("analyze", board), redcar.analyze(board)
    for name in [
        "strategy",
        "status",
        "cost",
        "states",
        "by_distance",
        "hardest_board",
        "optimal_solutions",
        "minimal",
    ]:
        assert getattr(analysis, name) == row[name], name
    assert redcar.analyze(board, count=True, strategy="symbolic").states == row["states"]
    [row], hint = rows("hint", board, "--metric", "steps"), redcar.hint(board, metric="steps")
    assert vars(hint).items() >= {name: row[name] for name in ["status", "distance", "best_moves", "board"]}.items()


def test_a_hint_follows_the_moves_that_were_made():
    assert redcar.hint(EASY, after="B+3").best_moves == ["A+4"]


def test_a_certificate_proves_its_own_puzzle_and_no_other(tmp_path):
    easy, walled = redcar.solve_many([EASY, WALLED], certificates=tmp_path / "proofs")
    ruling = redcar.verify(EASY, certificate=easy.certificate)
    assert ruling and (ruling.verdict, ruling.cost) == ("optimal", 2)
    assert redcar.verify(WALLED, certificate=walled.certificate).verdict == "unsolvable"
    assert not redcar.verify(HARD, certificate=easy.certificate)
    assert not redcar.verify(EASY, certificate=easy.certificate, metric="steps")
    [row] = rows("solve", EASY, "--certificates", tmp_path / "proofs")
    assert row["certificate"] == easy.certificate


def test_a_certificate_replaces_no_file_of_the_users(tmp_path):
    path = Path(redcar.solve(EASY, certificates=tmp_path).certificate)
    path.write_text("my notes")
    with pytest.raises(FileExistsError):
        redcar.solve(EASY, certificates=tmp_path)
    assert path.read_text() == "my notes"


def test_a_grade_is_the_commands(tmp_path):
    replies = [
        "B+3 A+4",
        "<think>B+3 A+4",
        "There is no solution.",
        "B+1 A+4",
        "B+3",
        "<think>A+4</think> B+3, A+4",
        "",
    ]
    (tmp_path / "replies.jsonl").write_text("".join(json.dumps({"board": EASY, "answer": it}) + "\n" for it in replies))
    grades = redcar.score_many([EASY] * len(replies), replies)
    for grade, row in zip(grades, rows("score", EASY, tmp_path / "replies.jsonl"), strict=True):
        assert vars(grade).items() <= row.items()
    assert [grade.verdict for grade in grades[:3]] == ["optimal", "truncated", "wrong-claim"]
    assert (grades[3].legal_moves, grades[3].distance_left) == (1, 2)


def test_generated_puzzles_and_their_prompts_are_the_commands():
    boards = redcar.generate(3, size=5, min_moves=9, metric="steps", minimal=True, seed=4)
    options = ["--count=3", "--size=5", "--min-moves=9", "--metric=steps", "--minimal", "--seed=4"]
    expected = [(redcar.Board(row["board"]), row["optimum"], row["prompt"]) for row in rows("generate", *options)]
    assert [(board, board.optimum, redcar.prompt(board, "steps")) for board in boards] == expected


def test_exclusion_goes_by_cluster_unless_asked_otherwise():
    near = redcar.Board(EASY).play("B+1")
    assert redcar.dedupe([EASY, near, HARD], exclude=[near]) == [HARD]
    assert redcar.dedupe([EASY, near, HARD], by="board", exclude=[near]) == [EASY, HARD]
    assert redcar.dedupe([EASY, near, EASY]) == [EASY, near]
