"""A fast solver, oracle, generator, grader and Gymnasium environment for Rush Hour.

>>> solve("ooBoooooBoooAABooooooooooooooooooooo").moves
['B+3', 'A+4']

Wherever a `Board` is taken, its text serves too. Bad input raises `ValueError`. Searches release the GIL, and Ctrl-C
stops them. They take `threads` (by default all cores), `time_limit` in seconds, `memory_limit` such as `"500MB"`, and
`node_limit` in expansions.
"""

from importlib.metadata import version

import gymnasium
from _redcar.native import Board, Oracle, prompt

from ._boards import parse, read, render
from ._certificates import Ruling, verify
from ._datasets import TooFewPuzzles, dedupe, generate, score, score_many
from ._experiments import compare
from ._searches import Analysis, Grade, Hint, Record, analyze, hint, solve, solve_many
from ._states import States
from .env import RushHourEnv, RushHourVectorEnv

__version__ = version("redcar")

__all__ = [
    "Analysis",
    "Board",
    "Grade",
    "Hint",
    "Oracle",
    "Record",
    "Ruling",
    "RushHourEnv",
    "RushHourVectorEnv",
    "States",
    "TooFewPuzzles",
    "analyze",
    "compare",
    "dedupe",
    "generate",
    "hint",
    "parse",
    "prompt",
    "read",
    "render",
    "score",
    "score_many",
    "solve",
    "solve_many",
    "verify",
]

gymnasium.register(
    "redcar/RushHour-v0",
    entry_point="redcar.env:RushHourEnv",
    vector_entry_point="redcar.env:RushHourVectorEnv",
    max_episode_steps=200,
)
