"""Makes instances of a Python subject."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from semantica_conformance.harness.awaiting import Awaited


def folder_parameter(make: Callable[..., Any]) -> inspect.Parameter | None:
    try:
        return inspect.signature(make).parameters.get("folder")
    except ValueError:  # a class that inherits its constructor from C
        return None


def instance(make: Callable[..., Any], folder: Path | None) -> Any:
    """Only a constructor that has a parameter for the folder is told of it."""
    return Awaited(make(folder=folder) if folder and folder_parameter(make) else make())
