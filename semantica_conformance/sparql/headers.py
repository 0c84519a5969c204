"""The `# key: value` comments that describe a query, and the messages that they hold."""

import re
from collections.abc import Callable, Container, Mapping
from typing import TypeVar

Value = TypeVar("Value")

_FIELD = re.compile(r"#\s*([a-zA-Z-]+):\s*(.*)")
_CONTINUATION = re.compile(r"#(?: {2,}|\t)\s*(\S.*)")
_PLACEHOLDER = re.compile(r"\{[?$]?(\w+)\}")


def read_header(text: str, keys: Container[str] | None = None) -> dict[str, str]:
    """The fields before the query: these, or any. An indented comment continues a value."""
    header: dict[str, str] = {}
    key = None
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            break
        field, more = _FIELD.fullmatch(line), _CONTINUATION.fullmatch(line)
        if field and (not more if keys is None else field[1].lower() in keys):
            key = field[1].lower()
            header[key] = field[2]
        elif key and more:
            header[key] = f"{header[key]} {more[1]}".strip()
        else:
            key = None
    return {key: value for key, value in header.items() if value}


def filled(message: str, values: Mapping[str, Value], show: Callable[[Value], str]) -> str:
    """The message with each {name}, {?name} or {$name} that has a value replaced by it."""
    return _PLACEHOLDER.sub(
        lambda blank: show(values[blank[1]]) if blank[1] in values else blank[0], message
    )
