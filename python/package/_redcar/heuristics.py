"""Python functions as heuristics, and how the command finds them."""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from .native import Board

#: What a file that is given by its path is imported as. It is not `__main__`, so a script's main part stays out.
SCRIPT_PREFIX = "redcar_heuristic_"

#: Whether a heuristic's module is being imported.
is_loading = False


@dataclass
class Heuristic:
    """What the native code calls."""

    name: str
    #: Gives the user's function. A worker calls it only if its own strategy needs the heuristic.
    load: Callable[[], Callable[[Any], Any]]
    admissible: bool = False
    #: Tells one version of the function from another, so that an experiment does not pool their runs.
    fingerprint: str | None = None

    @classmethod
    def named_by(cls, name: str, target: str, *, admissible: bool) -> "Heuristic":
        """From `module:function` or `path.py:function`."""
        place, _, function = target.rpartition(":")
        if not place or not function:
            raise ValueError(
                f"the heuristic {name} must be given as module:function or path.py:function, not {target!r}"
            )
        source = _source_of(place)
        fingerprint = hashlib.sha256(f"{function} {admissible} ".encode() + source.read_bytes()).hexdigest()[:16]
        place = str(source) if place.endswith(".py") else place
        return cls(name, partial(_load, place, function), admissible, fingerprint)

    def bind(self, board: Board) -> Callable[[bytearray], bytes]:
        """The function that estimates the states of one board."""
        # Imported here, so that a worker for a built-in strategy goes without NumPy.
        from redcar._states import estimates_of

        return partial(estimates_of, self.load(), board)


def _source_of(place: str) -> Path:
    """The file of a module. Finding it runs none of the user's code."""
    if place.endswith(".py"):
        return Path(place).resolve()
    top, *inner = place.split(".")
    spec = importlib.util.find_spec(top) if top else None
    for part in inner:
        folders = spec and spec.submodule_search_locations
        spec = importlib.machinery.PathFinder.find_spec(part, list(folders)) if folders else None
    if spec is None or spec.origin is None or not spec.has_location:
        raise ValueError(f"there is no Python module {place}")
    return Path(spec.origin)


@cache
def _load(place: str, function: str) -> Callable[[Any], Any]:
    found: Any = _import(place)
    for part in function.split("."):
        found = getattr(found, part)
    if not callable(found):
        raise TypeError(f"{place}:{function} is not a function")
    return found  # type: ignore[no-any-return]


@cache
def _import(place: str) -> ModuleType:
    global is_loading
    is_loading = True
    try:
        if not place.endswith(".py"):
            return importlib.import_module(place)
        spec = importlib.util.spec_from_file_location(SCRIPT_PREFIX + Path(place).stem, place)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        # As for any script, the modules beside it can be imported.
        sys.path.insert(0, str(Path(place).parent))
        spec.loader.exec_module(module)
        return module
    finally:
        is_loading = False
