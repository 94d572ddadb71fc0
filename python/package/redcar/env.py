"""The Gymnasium environment `redcar/RushHour-v0`, alone and as a vector."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar

import gymnasium
import numpy as np
from _redcar.native import Board, Episode, Episodes
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._boards import render
from ._searches import Metric
from ._starts import Starts, seeds

Observation = NDArray[np.int8]
Flags = NDArray[np.bool_]
_State = TypeVar("_State")

_RENDER_MODES = ["ansi", "rgb_array"]
_NO_LIMIT = 2**63 - 1


class RushHourEnv(gymnasium.Env[Observation, SupportsIndex]):
    """Rush Hour, one slide a step. Each step's reward is -1, so the best return is minus the first `distance`.

    An observation has the shape `(3, height, width)`. Plane 0 holds the number of the horizontal piece on each cell,
    plane 1 that of the vertical piece, and plane 2 a 1 for each wall. The target is number 1. If the puzzles have goal
    boards, planes 3 and 4 show the goal board as planes 0 and 1 show the state.

    With `reach = max(width, height) - 1`, action `(2 * (number - 1) + forward) * reach + cells - 1` slides a piece,
    where `forward` is 1 for right or down. With `metric="steps"`, `reach` is 1. An illegal action moves nothing.

    `info` has `action_mask`, the true `distance` to the goal in the metric, and whether the action was `legal`.
    """

    metadata = {"render_modes": _RENDER_MODES, "render_fps": 4}  # noqa: RUF012 (Gymnasium's own declaration)

    def __init__(
        self,
        size: int | tuple[int, int] = 6,
        min_moves: int | None = None,
        max_moves: int | None = None,
        *,
        walls: int = 0,
        max_states: int = 2000,
        metric: Metric = "moves",
        puzzles: Iterable[Board | str] | None = None,
        exclude: Iterable[Board | str] = (),
        pool: int | None = None,
        pool_seed: int = 0,
        render_mode: str | None = None,
    ) -> None:
        """Each episode is a new puzzle, whose length in the metric is drawn evenly from the range: by default 2 to 12.

        Its cluster has at most about `max_states` boards. With `pool`, that many clusters are made now from
        `pool_seed`, and each episode starts from a state of one of them, which takes microseconds. With `puzzles`,
        which must share one size and exit side, an episode is one of those instead. No episode starts in the
        cluster of a board of `exclude`.
        """
        self.render_mode = _checked(render_mode)
        self._starts = Starts(
            size,
            min_moves,
            max_moves,
            walls=walls,
            max_states=max_states,
            metric=metric,
            puzzles=puzzles,
            exclude=exclude,
            pool=pool,
            pool_seed=pool_seed,
        )
        self._episode: Episode | None = None
        self.observation_space = self._starts.observation_space()
        self.action_space = self._starts.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. For this one alone, `options` may give a `board`, or `min_moves` and `max_moves`."""
        super().reset(seed=seed)
        pool, lengths = self._starts.choose(options, self.np_random)
        self._episode = pool.start(lengths, seeds(self.np_random, 1)[0])
        return self._view(self._episode, True)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Slides a piece. The episode ends when the puzzle is solved."""
        episode = _started(self._episode)
        observation, info = self._view(episode, episode.step(action))
        return observation, -1.0, info["distance"] == 0, False, info

    def render(self) -> Any:
        """The board as text, or as an RGB array."""
        return None if self.render_mode is None else _picture(self.board, self.render_mode)

    @property
    def board(self) -> Board:
        """The board as it stands now."""
        return _started(self._episode).board

    def action_masks(self) -> Flags:
        """Which actions are legal, under the name that maskable agents look for."""
        return np.frombuffer(_started(self._episode).view()[1], np.bool_)

    def legal_actions(self) -> dict[str, int]:
        """The action of each legal move, such as `B+2`."""
        return dict(_started(self._episode).legal_actions())

    def best_actions(self) -> list[int]:
        """Every action that starts an optimal solution."""
        return _started(self._episode).best_actions()

    def _view(self, episode: Episode, legal: bool) -> tuple[Observation, dict[str, Any]]:
        planes, mask, distance = episode.view()
        info = {"action_mask": np.frombuffer(mask, np.int8), "distance": distance, "legal": legal}
        return np.ndarray(self._starts.shape, np.int8, planes), info


class RushHourVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Copies of `RushHourEnv` that step together in native code. `gymnasium.make_vec` gives this.

    A copy whose episode has ended ignores its next action and starts a new episode, with a reward of 0.
    """

    metadata = {**RushHourEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (as above)

    def __init__(
        self,
        num_envs: int = 1,
        size: int | tuple[int, int] = 6,
        min_moves: int | None = None,
        max_moves: int | None = None,
        *,
        walls: int = 0,
        max_states: int = 2000,
        metric: Metric = "moves",
        puzzles: Iterable[Board | str] | None = None,
        exclude: Iterable[Board | str] = (),
        pool: int = 512,
        pool_seed: int = 0,
        max_episode_steps: int | None = 200,
        render_mode: str | None = None,
    ) -> None:
        """It takes the options of `RushHourEnv`, but always starts its episodes from a pool or from `puzzles`."""
        if num_envs < 1:
            raise ValueError(f"num_envs is 1 or more, not {num_envs}")
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"max_episode_steps is 1 or more, or None, not {max_episode_steps}")
        if pool is None:
            raise ValueError("the native vector environment needs a pool; vectorization_mode='sync' needs none")
        self.num_envs, self.render_mode = num_envs, _checked(render_mode)
        self._starts = Starts(
            size,
            min_moves,
            max_moves,
            walls=walls,
            max_states=max_states,
            metric=metric,
            puzzles=puzzles,
            exclude=exclude,
            pool=pool,
            pool_seed=pool_seed,
        )
        self._max_steps = max_episode_steps or _NO_LIMIT
        self._episodes: Episodes | None = None
        self.single_observation_space = self._starts.observation_space()
        self.single_action_space = self._starts.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode in every copy. The options of `RushHourEnv.reset` hold until the next call."""
        if options and "reset_mask" in options:
            raise ValueError("all copies are reset together; vectorization_mode='sync' takes a reset_mask")
        super().reset(seed=seed)
        pool, lengths = self._starts.choose(options, self.np_random)
        later, *first = seeds(self.np_random, self.num_envs + 1)
        self._episodes = Episodes(pool, lengths, self._max_steps, later, [pool.start(lengths, each) for each in first])
        observations, _, info = self._view(self._episodes)
        return observations, info

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Slides a piece in every copy."""
        episodes, actions = _started(self._episodes), np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"the actions are {self.num_envs} integers, not {actions.dtype}{list(actions.shape)}")
        episodes.step(actions.astype(np.int64, copy=False).tobytes())
        observations, steps, info = self._view(episodes)
        return observations, np.where(steps > 0, -1.0, 0.0), info["distance"] == 0, steps >= self._max_steps, info

    def render(self) -> tuple[Any, ...] | None:
        """Each board as text, or as an RGB array."""
        return None if self.render_mode is None else tuple(_picture(board, self.render_mode) for board in self.boards)

    @property
    def boards(self) -> list[Board]:
        """Each copy's board as it stands now."""
        return _started(self._episodes).boards

    def action_masks(self) -> Flags:
        """Which actions are legal in each copy."""
        return np.frombuffer(_started(self._episodes).view()[1], np.bool_).reshape(self.num_envs, -1)

    def best_actions(self) -> NDArray[np.int64]:
        """For each copy, one action that starts an optimal solution. `step` takes them as they are."""
        return np.array(_started(self._episodes).best_actions(), np.int64)

    def _view(self, episodes: Episodes) -> tuple[Observation, NDArray[np.int64], dict[str, Any]]:
        planes, masks, figures = episodes.view()
        distances, steps, legal = np.ndarray((self.num_envs, 3), np.int64, figures).T
        info: dict[str, Any] = {
            "action_mask": np.frombuffer(masks, np.int8).reshape(self.num_envs, -1),
            "distance": distances.copy(),
            "legal": legal == 1,
        }
        # Gymnasium marks which copies have each entry.
        info.update({f"_{name}": np.ones(self.num_envs, np.bool_) for name in info})
        return np.ndarray((self.num_envs, *self._starts.shape), np.int8, planes), steps, info


def _started(state: _State | None) -> _State:
    if state is None:
        raise gymnasium.error.ResetNeeded("call reset first")
    return state


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, *_RENDER_MODES):
        raise ValueError(f"the render modes are ansi and rgb_array, not {render_mode!r}")
    return render_mode


def _picture(board: Board, render_mode: str) -> Any:
    return board.draw() if render_mode == "ansi" else render(board)
