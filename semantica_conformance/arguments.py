"""Holds the arguments of the public functions to their type hints, for callers who use no mypy."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from inspect import signature
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from semantica_conformance.errors import ConformanceError
from semantica_conformance.text import unknown_name

P = ParamSpec("P")
Result = TypeVar("Result")

# What may stand for each hint, and its name in a message.
_KINDS: dict[object, tuple[Any, str]] = {
    NoneType: (NoneType, "None"),
    str: (str, "a string"),
    bool: ((Integral, NoneType), "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    Path: (os.PathLike, "a path"),
    os.PathLike: (os.PathLike, "a path"),
    type: (Callable, "a class"),
}
# Open files and graphs can be iterated over, and are one thing all the same.
_OF_ONE_THING = ("read", "triples", "quads_for_pattern", "quads_for_subject")


class WrongCall(ConformanceError, TypeError):
    """An argument has the wrong name or type."""


def checked(function: Callable[P, Result]) -> Callable[P, Result]:
    """Raises `WrongCall`. Lists among the `*arguments` count as their members."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> Result:
        form, name = signature(function), function.__name__
        parameters = form.parameters
        known = [key for key, each in parameters.items() if each.kind is not each.VAR_POSITIONAL]
        for key in keywords.keys() - known:
            raise WrongCall(unknown_name("argument", key, known, f"See help({name})"))
        try:
            bound = form.bind(*arguments, **keywords)
        except TypeError as error:
            raise WrongCall(f"{name}(): {error}") from None
        for key, value in bound.arguments.items():
            hint = parameters[key].annotation
            if key not in known:
                bound.arguments[key] = value = tuple(_members(key, value))
                hint = Sequence[hint]  # type: ignore[valid-type]
            elif is_collection(value) and not isinstance(value, Mapping):
                bound.arguments[key] = value = tuple(value)
            require_type(key, value, hint)
        return function(*bound.args, **bound.kwargs)

    return call


def is_collection(value: object) -> bool:
    if isinstance(value, str | bytes | bytearray | memoryview | type):
        return False
    return isinstance(value, Iterable) and not any(hasattr(value, a) for a in _OF_ONE_THING)


def require_type(name: str, value: object, hint: object) -> None:
    """The message has no value in it, as that may be a password."""
    if not _fits(value, hint):
        raise WrongCall(f"{name} must be {_described(hint)}, not {_kind_of(value)}")


def _members(name: str, values: Iterable[object]) -> Iterator[object]:
    for value in values:
        if not is_collection(value) or isinstance(value, Mapping):
            yield value
        elif members := list(_members(name, value)):  # type: ignore[arg-type]
            yield from sorted(members, key=str) if isinstance(value, set | frozenset) else members
        else:  # a glob that matched nothing must not pass for one that was checked
            raise ConformanceError(f"a list of {name} is empty")


def _fits(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Sequence:  # one may stand for a list of one
        return all(_fits(each, parts[0]) for each in (value if is_collection(value) else [value]))
    if origin is Mapping:
        pairs = value.items() if isinstance(value, Mapping) else None
        return pairs is not None and all(
            _fits(k, parts[0]) and _fits(v, parts[1]) for k, v in pairs
        )
    if origin in _KINDS:
        return isinstance(value, _KINDS[origin][0])
    return not isinstance(origin, type) or isinstance(value, origin)


def _described(hint: Any) -> str:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        kinds = (_described(part) for part in parts if part is not NoneType)
        return " or ".join(dict.fromkeys(" or ".join(kinds).split(" or ")))
    if origin is Sequence:
        return f"{_described(parts[0])}, or a list of them"
    if origin is Mapping:
        return f"a dict from {_described(parts[0])} to {_described(parts[1])}"
    return _KINDS[origin][1] if origin in _KINDS else f"of the class {origin.__name__}"


def _kind_of(value: object) -> str:
    if not isinstance(value, tuple | dict) or not value:
        return "None" if value is None else type(value).__name__
    members = [*value, *value.values()] if isinstance(value, dict) else value
    kinds = " and ".join(dict.fromkeys(type(member).__name__ for member in members))
    return f"a {'dict' if isinstance(value, dict) else 'list'} of {kinds}"
