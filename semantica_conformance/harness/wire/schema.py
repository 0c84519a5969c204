"""The subject protocol as a JSON Schema."""

from semantica_conformance.harness.wire.methods import VERSION, Code, Method, all_methods
from semantica_conformance.harness.wire.values import Schema
from semantica_conformance.tracks.model import Track

_ENVELOPE = {"jsonrpc": {"const": "2.0"}, "id": {"type": "integer"}}
_ERROR = {
    "type": "object",
    "properties": {
        "code": {
            "type": "integer",
            "description": f"{Code.UNSUPPORTED:d} declines the workload, and "
            f"{Code.NO_SUCH_METHOD:d} says that there is no such method. Any other is a failure.",
        },
        "message": {"type": "string"},
    },
    "required": ["code", "message"],
}


def schema_of(track: Track) -> Schema:
    """Holds for any line of the track, in either direction.

    A reply does not name its method, so its result is checked with `$defs/<method>.result`.
    """
    methods = all_methods(track.protocol)
    definitions: dict[str, Schema] = {}
    for name, method in methods.items():
        definitions[f"{name}.params"] = method.parameters.schema
        definitions[f"{name}.result"] = method.result.schema
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:semantica-conformance:subject-protocol:{VERSION}:{track.id}",
        "title": f"{track.title}: version {VERSION} of the subject protocol",
        "oneOf": [
            *(_request(name, method) for name, method in methods.items()),
            _message("A reply. `$defs/<method>.result` describes its result.", result={}),
            _message("A failure.", error=_ERROR, id={"type": ["integer", "null"]}),
        ],
        "$defs": definitions,
    }


def _request(name: str, method: Method) -> Schema:
    params = {"$ref": f"#/$defs/{name}.params"}
    return _message(method.description, method={"const": name}, params=params)


def _message(description: str, **members: Schema) -> Schema:
    properties = _ENVELOPE | members
    described = {"description": description} if description else {}
    return described | {"type": "object", "properties": properties, "required": list(properties)}
