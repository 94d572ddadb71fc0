"""A fast solver, oracle, generator, grader and Gymnasium environment for Rush Hour.

>>> solve("ooBoooooBoooAABooooooooooooooooooooo").moves
['B+3', 'A+4']

Wherever a `Board` is taken, its text serves too. Bad input raises `ValueError`. Searches release the GIL, and Ctrl-C
stops them. They take `threads` (by default all cores), `time_limit` in seconds, and `memory_limit` such as `"500MB"`.
"""

from importlib.metadata import version

import gymnasium

from ._boards import parse, read, render
from ._native import Board, Oracle
from ._searches import Grade, Record, TooFewPuzzles, dedupe, generate, score, score_many, solve, solve_many
from .env import RushHourEnv

__version__ = version("redcar")

__all__ = [
    "Board",
    "Grade",
    "Oracle",
    "Record",
    "RushHourEnv",
    "TooFewPuzzles",
    "dedupe",
    "generate",
    "parse",
    "read",
    "render",
    "score",
    "score_many",
    "solve",
    "solve_many",
]

gymnasium.register("redcar/RushHour-v0", entry_point="redcar.env:RushHourEnv", max_episode_steps=200)
