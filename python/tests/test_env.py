"""The Gymnasium environment."""

import pickle

import gymnasium
import numpy as np
import pytest
import redcar
from common import EASY, HARD, WALLED
from gymnasium.utils.env_checker import check_env

NAME = "redcar/RushHour-v0"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": (5, 4), "max_moves": 4, "walls": 1},
        {"render_mode": "rgb_array"},
        {"metric": "steps", "size": 5, "pool": 4},
    ],
)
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


def test_an_action_is_one_cell_in_the_metric_steps():
    env = redcar.RushHourEnv(puzzles=[EASY], metric="steps")
    _, info = env.reset()
    assert env.action_space.n == 18 * 2 and env.legal_actions() == {"B+1": 3}
    for left in reversed(range(7)):
        _, _, ended, _, info = env.step(env.best_actions()[0])
        assert (ended, info["distance"], info["legal"]) == (left == 0, left, True)


def test_make_vec_gives_the_native_environment_and_it_steps_as_single_ones_do():
    envs = gymnasium.make_vec(NAME, num_envs=4, size=5, max_moves=4, pool=6, max_episode_steps=12)
    assert isinstance(envs, redcar.RushHourVectorEnv)
    observations, info = envs.reset(seed=0)
    singles = [gymnasium.make(NAME, size=5, max_episode_steps=12) for _ in range(4)]
    rng, is_over, endings = np.random.default_rng(0), [True] * 4, set()
    actions = rewards = ended = cut = np.zeros(4, int)
    for _ in range(150):
        assert observations in envs.observation_space and np.array_equal(envs.action_masks(), info["action_mask"])
        for copy, single in enumerate(singles):
            if is_over[copy]:
                observation, own = single.reset(options={"board": envs.boards[copy]})
                outcome = [0, False, False]
                assert 2 <= own["distance"] <= 4
            else:
                observation, *outcome, own = single.step(actions[copy])
            assert np.array_equal(observation, observations[copy])
            assert outcome == [rewards[copy], ended[copy], cut[copy]]
            assert all(np.array_equal(value, info[name][copy]) for name, value in own.items())
            is_over[copy] = outcome[1] or outcome[2]
            endings.add(tuple(outcome[1:]))
        actions = np.where(rng.random(4) < 0.25, envs.best_actions(), rng.integers(envs.single_action_space.n, size=4))
        observations, rewards, ended, cut, info = envs.step(actions)
    assert endings >= {(True, False), (False, True)}


def test_a_seed_decides_a_vector_run_and_a_pickle_carries_it_on():
    def run(envs):
        return np.stack([envs.step(envs.best_actions())[0] for _ in range(20)])

    envs = gymnasium.make_vec(NAME, num_envs=3, size=5, max_moves=3, pool=8)
    envs.reset(seed=1)
    first = run(envs)
    copy = pickle.loads(pickle.dumps(envs))
    assert np.array_equal(run(envs), run(copy))
    envs.reset(seed=1)
    assert np.array_equal(run(envs), first)
    envs.reset(seed=2)
    assert not np.array_equal(run(envs), first)


def test_the_vector_environment_works_under_gymnasiums_wrappers():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(NAME, num_envs=2, puzzles=[EASY]))
    envs.reset(seed=0)
    for _ in range(5):
        info = envs.step(envs.unwrapped.best_actions())[-1]
    assert info["episode"]["r"].tolist() == [-2, -2]


def test_a_bad_action_moves_no_copy():
    envs = gymnasium.make_vec(NAME, num_envs=2, puzzles=[HARD])
    envs.reset()
    for actions, message in [([envs.best_actions()[0], -1], "copy 1"), ([0], "2 integers"), ([0.5, 1], "2 integers")]:
        with pytest.raises(ValueError, match=message):
            envs.step(actions)
    assert envs.boards == [redcar.Board(HARD)] * 2


def test_an_episode_that_cannot_be_played_is_refused():
    with pytest.raises(ValueError, match="unsolvable"):
        redcar.RushHourEnv(puzzles=[WALLED]).reset()
    with pytest.raises(ValueError, match="already solved"):
        redcar.RushHourEnv().reset(options={"board": redcar.Board(EASY).play("B+3 A+4")})
    with pytest.raises(ValueError, match="lengths up to 3"):
        redcar.RushHourEnv(5, max_moves=3, pool=1).reset(options={"min_moves": 5})


def first_boards(env, count):
    boards = []
    for seed in range(count):
        env.reset(seed=seed)
        boards += env.boards if isinstance(env, redcar.RushHourVectorEnv) else [env.board]
    return boards


@pytest.mark.parametrize(("kind", "options"), [(redcar.RushHourEnv, {}), (redcar.RushHourVectorEnv, {"pool": 8})])
def test_no_episode_starts_in_an_excluded_cluster(kind, options):
    options = {"size": 5, "max_moves": 4, **options}
    # With the same seeds these clusters would come again. They are named by a state that no episode started from.
    seen = first_boards(kind(**options), 8)
    test = [board.play(board.legal_moves()[0]) for board in seen]
    env = pickle.loads(pickle.dumps(kind(**options, exclude=test)))
    assert not redcar.dedupe(seen, exclude=test)
    assert all(redcar.dedupe([board], exclude=test) for board in first_boards(env, 8))


def test_exclusion_drops_given_puzzles_too():
    near_easy = redcar.Board(EASY).play("B+1")
    env = redcar.RushHourEnv(puzzles=[EASY, HARD], exclude=[near_easy])
    assert set(first_boards(env, 10)) == {redcar.Board(HARD)}
    with pytest.raises(ValueError, match="all of the puzzles are excluded"):
        redcar.RushHourEnv(puzzles=[EASY], exclude=[near_easy])


def test_lengths_count_cells_in_the_metric_steps():
    envs = gymnasium.make_vec(NAME, num_envs=6, size=5, min_moves=7, max_moves=9, metric="steps", pool=3)
    _, info = envs.reset(seed=0)
    assert [record.cost for record in redcar.solve_many(envs.boards, metric="steps")] == info["distance"].tolist()
    assert set(info["distance"]) <= {7, 8, 9}
