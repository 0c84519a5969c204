"""Calls the methods of a protocol that a subject may do without."""

from contextlib import suppress
from typing import Any

from semantica_conformance.errors import Unsupported


def optional(subject: object, method: str, *arguments: object) -> Any:
    """The method's answer. A class that inherits its protocol has a stub, which answers None."""
    with suppress(NotImplementedError):
        if (
            hasattr(subject, method)
            and (answer := getattr(subject, method)(*arguments)) is not None
        ):
            return answer
    raise Unsupported(f"the subject has no {method}()")
