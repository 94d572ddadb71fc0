"""The corpus that the command's own tests use, with goal boards, names, walls and all four exits, through every call."""

import csv
import pickle

import gymnasium
import numpy as np
import pytest
import redcar
from common import ROOT, rows

CORPUS = ROOT / "tests/boards/mixed.jsonl"
BOARDS = redcar.read(CORPUS)
with CORPUS.with_suffix(".tsv").open(encoding="utf-8") as table:
    ANSWERS = {row["name"]: row for row in csv.DictReader(table, delimiter="\t")}

each_metric = pytest.mark.parametrize("metric", ["moves", "steps"])
each_board = pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.name)


def optimum(board, metric):
    answer = ANSWERS[board.name][metric]
    return int(answer) if answer else None


def test_every_board_keeps_its_name_and_goal_through_text_and_pickles():
    assert {board.name: board.goal is not None for board in BOARDS} == {
        name: row["has_goal"] == "true" for name, row in ANSWERS.items()
    }
    copies = pickle.loads(pickle.dumps(BOARDS))
    assert copies == BOARDS == [redcar.Board(str(board)) for board in BOARDS]
    assert [copy.name for copy in copies] == [board.name for board in BOARDS]


@each_metric
def test_the_records_are_the_commands(metric):
    records = redcar.solve_many(BOARDS, metric=metric)
    assert [record.cost for record in records] == [optimum(board, metric) for board in BOARDS]
    for record, row in zip(records, rows("solve", CORPUS, "--metric", metric), strict=True):
        for name in ["name", "status", "cost", "optimal", "board", "goal", "puzzle_hash", "goal_hash", "canonical"]:
            assert getattr(record, name) == row.get(name), name


@each_metric
@each_board
def test_every_search_gives_the_same_answer(board, metric):
    oracle = pickle.loads(pickle.dumps(redcar.Oracle(board, metric)))
    states, distances = oracle.arrays()
    guided = redcar.solve(board, metric=metric, heuristic=lambda states: np.zeros(len(states)), admissible=True)
    hint = redcar.hint(board, metric=metric)
    costs = [oracle.distance(), guided.cost, hint.distance, redcar.analyze(board, metric).cost]
    assert costs == [optimum(board, metric)] * len(costs)
    assert sorted(hint.best_moves or []) == sorted(oracle.best_moves())
    assert [state.is_solved for state in states] == (distances == 0).tolist()


@each_board
def test_a_solution_is_graded_and_certified_against_the_boards_own_goal(board, tmp_path):
    record = redcar.solve(board, certificates=tmp_path)
    ruling = redcar.verify(board, certificate=record.certificate)
    assert ruling.valid and ruling.cost == optimum(board, "moves")
    if record.moves:
        assert redcar.score(board, record.moves).verdict == "optimal" and board.play(record.moves).is_solved


def test_the_way_to_the_exit_is_no_answer_to_a_goal_board():
    [board] = [board for board in BOARDS if board.name == "goal-far"]
    plain = board.with_goal(None)
    assert redcar.score(board, redcar.solve(plain).moves).verdict == "incomplete"
    assert redcar.dedupe([board, plain, board]) == [board, plain]
    assert not np.array_equal(redcar.render(board), redcar.render(plain))
    with pytest.raises(ValueError, match="another goal board"):
        redcar.Oracle(plain).distance(board)
    with pytest.raises(ValueError, match="goal board adds two planes"):
        redcar.RushHourEnv(puzzles=[plain, board])


@each_metric
@each_board
def test_an_episode_ends_at_the_boards_own_goal(board, metric):
    envs = gymnasium.make_vec("redcar/RushHour-v0", num_envs=1, puzzles=[board], metric=metric)
    if not optimum(board, metric):
        with pytest.raises(ValueError, match="unsolvable|already solved"):
            envs.reset()
        return
    observations, _ = envs.reset()
    assert observations in envs.observation_space
    endings = [envs.step(envs.best_actions())[2][0] for _ in range(optimum(board, metric))]
    assert endings[-1] and not any(endings[:-1])
    assert envs.boards[0].is_solved and envs.boards[0].name == board.name


def test_an_experiment_gives_the_same_answers(tmp_path):
    runs = redcar.compare(BOARDS, "astar", out=tmp_path / "runs", repeat=1)
    assert {run["name"]: run["cost"] for run in runs} == {board.name: optimum(board, "moves") for board in BOARDS}
