"""Words what a subject raised."""

import traceback
from pathlib import Path

from semantica_conformance.errors import ConformanceError

_LONGEST_CAUSE = 500


def cause_of(error: BaseException) -> str:
    """The exception, and the function that raised it."""
    if isinstance(error, ConformanceError):
        return str(error)
    cause = f"{type(error).__name__}: {error}"[:_LONGEST_CAUSE]
    for frame in traceback.extract_tb(error.__traceback__)[-1:]:
        cause += f" (in {frame.name}, {Path(frame.filename).name}:{frame.lineno})"
    return cause
