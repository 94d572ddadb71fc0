"""Reading boards, and what a board carries."""

import json
import pickle

import pytest
import redcar
from common import EASY, EASY_GOAL, HARD

# A line that is no part of the puzzle is skipped, with a warning.
NOTED = f"{EASY}\nThis level was the hardest of them all.\n"


def test_a_goal_board_tells_boards_apart_and_survives_text_and_pickles():
    plain = redcar.Board(EASY)
    board = plain.with_goal(EASY_GOAL)
    assert board.goal == redcar.Board(EASY_GOAL) and plain.goal is None and board.with_goal(None) == plain
    assert len({board, plain, plain.with_goal(EASY)}) == 3 and board.canonical != plain.canonical
    assert redcar.Board(str(board)) == redcar.Board(board.to_text("json")) == pickle.loads(pickle.dumps(board)) == board
    assert not board.play("B+3 A+4").is_solved and board.play("B+3 A+3 B-3").is_solved
    assert board.goal.draw() in board.draw()
    with pytest.raises(ValueError, match="goal board"):
        board.to_text("line")
    with pytest.raises(ValueError, match="only one of the puzzle and the goal board"):
        plain.with_goal(HARD)


def test_a_name_follows_its_board():
    board = redcar.parse(json.dumps({"name": "Level 1", "board": EASY}))
    env = redcar.RushHourEnv(puzzles=[board])
    env.reset()
    oracle = pickle.loads(pickle.dumps(redcar.Oracle(board)))
    named = [
        board,
        board.play("B+1"),
        pickle.loads(pickle.dumps(board)),
        oracle.board,
        oracle.arrays()[0][0],
        env.board,
    ]
    named += [redcar.solve(board), redcar.analyze(board), redcar.hint(board), *redcar.dedupe([board])]
    assert [each.name for each in named] == ["Level 1"] * len(named)
    assert redcar.solve(EASY).name is None


@pytest.mark.parametrize(
    "call",
    [redcar.parse, redcar.Board, redcar.solve, redcar.Oracle, redcar.hint, lambda text: redcar.score(text, "B+3")],
)
def test_no_call_that_reads_a_board_drops_a_warning(call):
    with pytest.warns(UserWarning, match="skipped"):
        call(NOTED)


def test_the_reading_options_are_the_command_lines(tmp_path):
    cars = "A,H,2,0,2\nB,V,0,2,3\n"
    columns = ["label", "orientation", "row", "col", "length"]
    for options in [{"size": (6, 6), "columns": columns}, {"size": "6x6", "columns": ",".join(columns)}]:
        assert redcar.parse(cars, coordinates="from-0", target="A", exit="right", **options) == redcar.Board(EASY)
    grid = "_ _ é _\nA A é _\n_ _ _ _\n_ _ _ @\n"
    (tmp_path / "grid.txt").write_bytes(grid.encode("cp1252"))
    [board] = redcar.read(tmp_path / "grid.txt", encoding="windows-1252", empty=["_"], wall="@", format="grid")
    assert board.walls == [(3, 3)] and board == redcar.parse(grid, empty="_", walls=["@"])


def test_an_inferred_reading_is_told_and_follows_its_board():
    with pytest.warns(UserWarning, match="--columns"):
        board = redcar.parse("X 2 0 2 H\nB 0 2 3 V\nC 4 0 3 H\nD 0 5 3 V\nE 5 3 3 H\nF 0 0 2 H\n")
    assert "--columns" in board.reading
    assert {each.reading for each in [pickle.loads(pickle.dumps(board)), redcar.solve(board), redcar.hint(board)]} == {
        board.reading
    }
