"""Parses JSON, refusing what would lose data or exhaust a later parser."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from semantica_conformance.inputs.read_errors import ReadError

MOST_DEPTH = 128
_ORDINARY_DEPTH = 16
_MOST_COPIED = 500_000_000
_BYTES_A_VALUE = 150
_TOO_DEEP = (
    f"the JSON is nested more than {MOST_DEPTH} deep, which is the limit. Refer to inner nodes by "
    "their identifiers"
)


def loaded(content: bytes) -> Any:
    try:
        value = json.loads(content.decode(), object_pairs_hook=_with_unique_keys)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg.removesuffix(' at')}"
        if error.doc[error.pos : error.pos + 1] in ("/", "`", "}", "]"):
            cause += ". JSON has no comments, code fences or trailing commas"
        raise ReadError(cause, error.lineno, error.colno) from error
    except UnicodeDecodeError as error:
        raise ReadError.of_decoding(error) from error
    except RecursionError as error:
        raise ReadError(_TOO_DEEP) from error
    except ValueError as error:
        raise ReadError(str(error).partition(";")[0]) from error
    if next(islice(_levels(value), MOST_DEPTH, None), None):
        raise ReadError(_TOO_DEEP)
    return value


def _with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ReadError(f"one object has the key '{key}' twice. Put the values in one array")
    return members


def refuse_deep_bulk(value: Any) -> None:
    """Oxigraph holds a copy of a JSON-LD value for each object that it lies within."""
    if next(islice(_levels(value), _ORDINARY_DEPTH, None), None):
        size, copied = _footprint(value)
        if copied - _ORDINARY_DEPTH * size > _MOST_COPIED:
            raise ReadError(
                "so much data is nested so deeply that it passes the limit of 500 MB to read. "
                "Refer to inner nodes by their identifiers"
            )


def _footprint(value: Any) -> tuple[int, int]:
    """The bytes of a value, and of all the copies along its heaviest branch."""
    if not isinstance(value, (dict, list)):
        return _BYTES_A_VALUE + (len(value) if isinstance(value, str) else 0), 0
    size, heaviest = _BYTES_A_VALUE, 0
    for member in [*value, *value.values()] if isinstance(value, dict) else value:
        its_size, copied = _footprint(member)
        size, heaviest = size + its_size, max(heaviest, copied)
    return size, heaviest + (size if isinstance(value, dict) else 0)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    return (each for level in _levels(value) for each in level if isinstance(each, dict))


def _levels(value: Any) -> Iterator[list[Any]]:
    """The objects and arrays at each depth."""
    members = [value]
    while level := [each for each in members if isinstance(each, (dict, list))]:
        yield level
        members = [
            inner for each in level for inner in (each.values() if isinstance(each, dict) else each)
        ]
