"""The Gymnasium environment."""

import pickle

import gymnasium
import numpy as np
import pytest
import redcar
from gymnasium.utils.env_checker import check_env

NAME = "redcar/RushHour-v0"


@pytest.mark.parametrize("options", [{}, {"size": (5, 4), "max_moves": 4, "walls": 1}, {"render_mode": "rgb_array"}])
def test_it_passes_gymnasiums_own_check(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


def test_best_actions_end_an_episode_in_its_true_distance():
    env = gymnasium.make(NAME, min_moves=5, max_moves=8)
    for seed in range(10):
        _, info = env.reset(seed=seed)
        distance = info["distance"]
        assert 5 <= distance <= 8 and distance == redcar.solve(env.unwrapped.board).cost
        for left in reversed(range(distance)):
            _, reward, ended, _, info = env.step(env.unwrapped.best_actions()[0])
            assert (reward, ended, info["distance"]) == (-1, left == 0, left)


def test_the_mask_has_the_legal_moves_and_an_illegal_action_moves_nothing():
    env = redcar.RushHourEnv()
    before, info = env.reset(seed=1)
    assert sorted(env.legal_actions()) == sorted(env.board.legal_moves())
    assert sorted(env.legal_actions().values()) == np.flatnonzero(info["action_mask"]).tolist()
    after, _, _, _, info = env.step(np.flatnonzero(info["action_mask"] == 0)[0])
    assert not info["legal"] and np.array_equal(before, after)


def test_a_seed_decides_the_puzzle_and_a_pickle_keeps_it():
    env = redcar.RushHourEnv()
    first, again, other = (env.reset(seed=seed)[0] for seed in (3, 3, 4))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert pickle.loads(pickle.dumps(env)).board == env.board


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_wrappers_step_through_many_episodes(mode):
    envs, episodes = gymnasium.make_vec(NAME, 2, vectorization_mode=mode, max_moves=2), 0
    _, info = envs.reset(seed=0)
    envs.action_space.seed(0)
    for _ in range(400):
        actions = [envs.single_action_space.sample(mask) for mask in info["action_mask"]]
        _, _, ended, cut, info = envs.step(actions)
        episodes += (ended | cut).sum()
    envs.close()
    assert episodes >= 2
