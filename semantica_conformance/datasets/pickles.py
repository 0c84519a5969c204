"""Reads a pickle as plain data, so that a downloaded file cannot run code."""

import io
import pickle
import pickletools
from collections.abc import Callable
from pathlib import Path

from semantica_conformance.datasets.lines import opened
from semantica_conformance.errors import ConformanceError

# Hashing nested tuples recurses in C with no check. The questions hold none but a set's argument.
_MOST_TUPLES = 10_000
# Before protocol 4, a set is written as a call. Protocol 2 and older give Python 2's module.
_SETS = {
    (module, kind.__name__): kind
    for module in ("builtins", "__builtin__")
    for kind in (set, frozenset)
}


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Callable[[list[object]], object]:
        if (kind := _SETS.get((module, name))) is None:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which could run code")
        return lambda members: _set_of(kind, members)


def _set_of(kind: Callable[[list[object]], object], members: list[object]) -> object:
    """The list is used up, so that a small file cannot make many copies of a large one."""
    made = kind(members)
    members.clear()
    return made


def load_plain(path: Path) -> object:
    """The lists, dicts, sets, text and numbers in a pickle. Any other global is refused."""
    with opened(path) as stream:
        content = stream.read()
    try:
        _check_sizes(content)
        return _DataOnly(io.BytesIO(content)).load()
    except Exception as error:  # pickle documents no closed list of what bad input raises
        raise ConformanceError(f"{path} is not a pickle of plain data: {error}") from error


def _check_sizes(content: bytes) -> None:
    """The unpickler allocates whatever a length or a memo index claims; this scan does not."""
    tuples, previous = 0, ""
    for opcode, argument, _ in pickletools.genops(content):
        if opcode.name.endswith("PUT") and not 0 <= int(argument or 0) <= len(content):
            raise ValueError("a memo index lies past the end of the file")
        # A set's argument is one list in a tuple, and hashing stops at a list.
        holds_a_list = opcode.name == "TUPLE1" and previous in ("EMPTY_LIST", "APPEND", "APPENDS")
        tuples += opcode.name.startswith("TUPLE") and not holds_a_list
        if not opcode.name.endswith("PUT"):
            previous = opcode.name
        if tuples > _MOST_TUPLES:
            raise ValueError(f"it holds over {_MOST_TUPLES:,} tuples")
