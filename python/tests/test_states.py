"""An oracle's states as arrays."""

import pickle

import numpy as np
import pytest
import redcar
from common import EASY, HARD, WALLED


@pytest.mark.parametrize("metric", ["moves", "steps"])
def test_the_arrays_hold_each_state_of_the_cluster_once_with_its_distance(metric):
    oracle = redcar.Oracle(HARD, metric)
    states, distances = oracle.arrays()
    assert states.positions.dtype == np.uint8 and states.positions.shape == (len(oracle), 12)
    assert len(np.unique(states.positions, axis=0)) == len(states) == len(distances)
    assert np.bincount(distances).tolist() == redcar.analyze(HARD, metric).by_distance
    for index in range(0, len(states), len(states) // 10):
        assert redcar.solve(states[index], metric=metric).cost == distances[index] == oracle.distance(states[index])


def test_a_cluster_with_no_goal_has_no_distances():
    states, distances = redcar.Oracle(WALLED).arrays()
    assert (states.positions.tolist(), distances.tolist()) == ([[0], [1]], [-1, -1])


def test_the_planes_are_the_environments_observations():
    walled = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
    states = redcar.Oracle(walled).arrays()[0][-2000::400]
    env = redcar.RushHourEnv()
    for planes, board in zip(states.planes(), states, strict=True):
        observation, _ = env.reset(options={"board": str(board)})
        assert planes.dtype == observation.dtype and np.array_equal(planes, observation)


def test_the_planes_number_the_pieces_from_the_target():
    states = redcar.States(redcar.Board("ooBoAABooooxoCCo"), np.array([[0, 0, 1]], np.uint8))
    assert states.planes().tolist() == [
        [
            [[0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0], [0, 2, 2, 0]],
            [[0, 0, 3, 0], [0, 0, 3, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
            [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]],
        ]
    ]


def test_states_can_be_selected_and_pickled():
    states, distances = redcar.Oracle(EASY).arrays()
    solved = pickle.loads(pickle.dumps(states[distances == 0]))
    assert len(solved) == 4 and all(board.is_solved for board in solved)
    assert states[:0].planes().shape == (0, 3, 6, 6)


def test_positions_that_are_no_states_are_refused():
    board = redcar.Board(EASY)
    with pytest.raises(ValueError, match=r"uint8\[states, 2\]"):
        redcar.States(board, np.zeros((1, 3), np.uint8))
    with pytest.raises(ValueError, match="state 1 has a piece off the board"):
        redcar.States(board, np.array([[0, 0], [4, 4]], np.uint8)).planes()
