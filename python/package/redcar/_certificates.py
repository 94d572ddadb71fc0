"""Saving and checking certificates."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from _redcar.command import PROGRAM
from _redcar.native import Board, board_of

from ._command import as_arguments

_OPENING = b"c redcar certificate "


@dataclass(frozen=True)
class Ruling:
    """What `redcar verify --certificate` says. It is true if the certificate proves its claim."""

    valid: bool
    verdict: Literal["optimal", "unsolvable", "rejected", "stopped"]
    metric: Literal["moves", "steps"] | None
    cost: int | None
    message: str

    def __bool__(self) -> bool:
        return self.valid


def verify(
    board: Board | str,
    *,
    certificate: str | os.PathLike[str],
    metric: Literal["moves", "steps"] | None = None,
    time_limit: float | None = None,
) -> Ruling:
    """Checks a certificate's file with code that shares nothing with the search. `score` checks a solution."""
    os.stat(certificate)
    options = {"certificate": certificate, "metric": metric, "time_limit": time_limit, "output": "jsonl"}
    command = [*PROGRAM, "verify", "-", *as_arguments(options)]
    done = subprocess.run(command, input=str(board_of(board)), capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise ValueError(done.stderr.strip())
    ruling = json.loads(done.stdout)
    return Ruling(**{field.name: ruling[field.name] for field in fields(Ruling)})


def save_certificate(text: str, folder: str | os.PathLike[str], name: str) -> str:
    """Gives its path. The file appears only when whole, and replaces nothing but another certificate."""
    path = Path(folder, f"{name}.cert")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        with path.open("rb") as old:
            if old.read(len(_OPENING)) != _OPENING:
                raise FileExistsError(f"{path} exists, and is not a certificate")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        with Path(scratch, path.name).open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)
    return str(path)
