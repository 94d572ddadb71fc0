"""What Python asks of the command line."""

import os
from collections.abc import Iterable, Mapping
from typing import Any


def as_arguments(options: Mapping[str, Any]) -> list[str]:
    """`time_limit=5` is `--time-limit=5`, and `force=True` is `--force`. `None` and `False` leave an option out."""
    arguments = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            arguments.append(flag)
        elif value is None or value is False:
            continue
        elif isinstance(value, str | os.PathLike):
            arguments.append(f"{flag}={os.fspath(value)}")
        elif isinstance(value, Mapping):
            arguments.extend(f"{flag}={key}={text}" for key, text in value.items())
        elif isinstance(value, Iterable):
            arguments.append(f"{flag}={('x' if name == 'size' else ',').join(map(str, value)) or 'none'}")
        else:
            arguments.append(f"{flag}={value}")
    return arguments
