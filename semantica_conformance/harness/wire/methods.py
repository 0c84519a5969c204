"""A track's methods on the wire, derived from its Python protocol."""

import inspect
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from semantica_conformance.evidence.traits import Traits
from semantica_conformance.harness.wire.values import (
    Form,
    form_of,
    in_a_file,
    object_of,
    or_in_a_file,
)

VERSION = 1
INITIALIZE, OPEN = "initialize", "open"


class Code(IntEnum):
    """JSON-RPC's error codes, and two of this protocol's. Any other means `FAILED`."""

    NOT_JSON = -32700
    BAD_REQUEST = -32600
    NO_SUCH_METHOD = -32601
    BAD_PARAMS = -32602
    FAILED = -32000
    UNSUPPORTED = -32001


class Method(NamedTuple):
    description: str
    parameters: Form
    result: Form

    @property
    def names(self) -> list[str]:
        return list(self.parameters.schema["properties"])


def traits_type() -> type[Traits]:
    """The gauntlet's, which serve the tracks too, so that one handshake will do for all."""
    from semantica_conformance.tracks.gauntlet import protocol

    return protocol.Traits


@cache
def own_methods(protocol: type) -> Mapping[str, Method]:
    functions = ((name, each) for name, each in vars(protocol).items() if inspect.isfunction(each))
    return {name: _method(each) for name, each in functions if not name.startswith("_")}


@cache
def all_methods(protocol: type) -> Mapping[str, Method]:
    """The handshake, and then the track's own."""
    declared: Any = traits_type()
    text, number, traits = form_of(str), form_of(int), form_of(declared | None)
    greeting = {
        "protocol": number,
        "name": text,
        "version": form_of(str | None),
        "traits": traits,
        "methods": form_of(list[str]),
    }
    opened = object_of({"traits": traits}, ["traits"])
    return {
        INITIALIZE: Method(
            "The first request. Reply with the version of the protocol that the adapter speaks, "
            "the system's name, and the methods that it has.",
            object_of({"protocol": number, "track": text}),
            object_of(greeting, ["version", "traits"]),
        ),
        OPEN: Method(
            "Drop whatever was open, and start a store with its state in the folder. The store "
            "is empty if the folder is. Reply with null, or with traits that only a store knows.",
            object_of({"folder": text}),
            opened._replace(
                schema={"anyOf": [{"type": "null"}, opened.schema]},
                read=lambda value: {} if value is None else opened.read(value),
            ),
        ),
        **own_methods(protocol),
    }


def _method(function: Callable[..., Any]) -> Method:
    forms = {name: form_of(hint) for name, hint in get_type_hints(function).items()}
    result = forms.pop("return")
    parameters = {
        name: in_a_file(form) if form.schema.get("type") == "array" else form
        for name, form in forms.items()
    }
    may_be_large = result.schema.get("type") in ("array", "string")
    return Method(
        inspect.getdoc(function) or "",
        object_of(parameters),
        or_in_a_file(result) if may_be_large else result,
    )
