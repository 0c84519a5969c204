"""How each type that a protocol mentions is written as JSON, read back, and described."""

import inspect
import json
import tempfile
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, timedelta
from enum import Enum
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

Schema = dict[str, Any]

_LONGEST_QUOTE = 120
_to_text = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Misfit(Exception):
    """A value is not of the type that the protocol gives it."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(f"{place} {problem}".strip())
        self.problem, self.place = problem, place

    def within(self, step: str) -> "Misfit":
        return Misfit(self.problem, step + self.place)


class Spool:
    """Makes the files of one request, and removes them once it is answered."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._paths = folder, list[Path]()

    def file(self, content: Iterable[bytes]) -> dict[str, str]:
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as stream:
            self._paths.append(Path(stream.name))
            stream.writelines(content)
        return {"file": stream.name}

    def close(self) -> None:
        for path in self._paths:
            path.unlink(missing_ok=True)


class Form(NamedTuple):
    schema: Schema
    read: Callable[[Any], Any]
    """From parsed JSON. Raises `Misfit`."""
    write: Callable[[Any, Spool], Any] = lambda value, _: value


def to_line(value: object) -> bytes:
    """In ASCII, so that no reader's encoding or idea of a line's end matters."""
    return _to_text(value).encode() + b"\n"


def quoted(value: object) -> str:
    text = json.dumps(value, default=repr)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def _not(wanted: str, value: object) -> Misfit:
    return Misfit(f"must be {wanted}, not {quoted(value)}")


def _checked(wanted: str, *types: type) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if type(value) not in types:
            raise _not(wanted, value)
        return value

    return read


def _parsed(wanted: str, parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        try:
            return parse(value)
        except (TypeError, ValueError, OverflowError, Misfit):
            raise _not(wanted, value) from None

    return read


_text, _number = _checked("a string", str), _checked("a number", int, float)
_array, _object = _checked("an array", list), _checked("an object", dict)


def _whole(value: Any) -> int:
    if _number(value) != int(value):
        raise ValueError
    return int(value)


def _instant(text: str) -> datetime:
    if (instant := datetime.fromisoformat(text)).tzinfo is None:
        raise ValueError
    return instant


def _in_iso(value: date, _: Spool) -> str:
    return value.isoformat()


_SCALARS: dict[object, Form] = {
    NoneType: Form({"description": "Ignored. Send null."}, lambda _: None, lambda *_: None),
    str: Form({"type": "string"}, _text),
    bool: Form({"type": "boolean"}, _checked("true or false", bool)),
    int: Form({"type": "integer"}, _parsed("an integer", _whole), lambda n, _: n.__index__()),
    float: Form({"type": "number"}, _number),
    datetime: Form(
        {"type": "string", "format": "date-time"},
        _parsed('a time with a zone, such as "2025-01-31T12:00:00Z"', _instant),
        _in_iso,
    ),
    date: Form(
        {"type": "string", "format": "date"}, _parsed("a date", date.fromisoformat), _in_iso
    ),
    timedelta: Form(
        {"type": "number", "description": "Seconds."},
        _parsed("a number of seconds", lambda value: timedelta(seconds=_number(value))),
        lambda value, _: value.total_seconds(),
    ),
}


@cache
def form_of(hint: Any) -> Form:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hint is range:
        ends = object_of({"start": form_of(int), "stop": form_of(int)})
        return _built(ends, lambda start, stop: range(start, stop), "Without `stop` itself.")
    if origin in (Union, UnionType):
        (present,) = set(arguments) - {NoneType}
        return _nullable(form_of(present))
    if "int32" in repr(hint):
        return _COLUMN
    if origin is Mapping:
        return _mapping(form_of(arguments[1]))
    if origin is not None:
        return _list(form_of(arguments[0]), origin if origin in (tuple, frozenset) else list)
    if issubclass(hint, Enum):
        names = [member.value for member in hint]
        return Form({"enum": names}, _parsed(f"one of {', '.join(names)}", hint))
    return _record(hint)


def _nullable(form: Form) -> Form:
    return Form(
        {"anyOf": [form.schema, {"type": "null"}]},
        lambda value: None if value is None else form.read(value),
        lambda value, spool: None if value is None else form.write(value, spool),
    )


def _each(read: Callable[[Any], Any], items: Iterable[tuple[object, Any]]) -> list[Any]:
    values = []
    for key, item in items:
        try:
            values.append(read(item))
        except Misfit as misfit:
            raise misfit.within(f"[{quoted(key)}]") from None
    return values


def _list(item: Form, collect: Callable[[list[Any]], object]) -> Form:
    def write(values: Any, spool: Spool) -> list[Any]:
        if isinstance(values, str | Mapping):
            raise _not("a list", values)
        return [item.write(value, spool) for value in values]

    return Form(
        {"type": "array", "items": item.schema},
        lambda value: collect(_each(item.read, enumerate(_array(value)))),
        write,
    )


def _mapping(item: Form) -> Form:
    return Form(
        {"type": "object", "additionalProperties": item.schema},
        lambda value: dict(zip(_object(value), _each(item.read, value.items()), strict=True)),
        lambda values, spool: {key: item.write(value, spool) for key, value in values.items()},
    )


def object_of(fields: Mapping[str, Form], optional: Iterable[str] = ()) -> Form:
    """To and from a dict. An unknown field is refused, or a misspelt one would get its default."""
    required = [name for name in fields if name not in set(optional)]

    def read(value: Any) -> dict[str, Any]:
        values = {}
        for name, item in _object(value).items():
            if name not in fields:
                raise Misfit(f"has no field {quoted(name)}: its fields are {', '.join(fields)}")
            try:
                values[name] = fields[name].read(item)
            except Misfit as misfit:
                raise misfit.within(f".{name}") from None
        if len(values) < len(fields) and (absent := [n for n in required if n not in values]):
            raise Misfit(f"lacks {', '.join(absent)}")
        return values

    def write(values: Mapping[str, Any], spool: Spool) -> dict[str, Any]:
        return {name: fields[name].write(value, spool) for name, value in values.items()}

    schema = {"properties": {name: form.schema for name, form in fields.items()}}
    closed = {"required": required, "additionalProperties": False}
    return Form({"type": "object", **schema, **closed}, read, write)


def _built(fields: Form, build: Callable[..., object], description: str | None) -> Form:
    names = list(fields.schema["properties"])
    return Form(
        fields.schema | ({"description": description} if description else {}),
        lambda value: build(**fields.read(value)),
        lambda value, spool: fields.write({name: getattr(value, name) for name in names}, spool),
    )


def _record(record: type) -> Form:
    """A dataclass or a named tuple."""
    hints, parameters = get_type_hints(record), inspect.signature(record).parameters
    fields = {name: form_of(hints[name]) for name in parameters}
    optional = [name for name, each in parameters.items() if each.default is not each.empty]
    described = inspect.getdoc(record) or ""
    is_generated = described.startswith(f"{record.__name__}(")
    return _built(object_of(fields, optional), record, None if is_generated else described)


_PATH = object_of({"file": form_of(str)})


def _file_schema(holding: str, **more: object) -> Schema:
    return _PATH.schema | {"description": f"The path of a file of {holding}.", **more}


def _content(parse: Callable[[bytes], object], value: object) -> object:
    path = _PATH.read(value)["file"]
    try:
        return parse(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise Misfit(f"names the file {quoted(path)}, which cannot be read: {error}") from None


def _lines(content: bytes) -> list[object]:
    return [json.loads(line) for line in content.splitlines() if line.strip()]


def _integers(content: bytes) -> object:
    import numpy

    return numpy.frombuffer(content, "<i4").astype(numpy.int32)


_COLUMN = Form(
    _file_schema("32-bit little-endian integers"),
    partial(_content, _integers),
    lambda column, spool: spool.file([column.astype("<i4", copy=False).tobytes()]),
)


def in_a_file(form: Form) -> Form:
    """A list as JSON Lines."""
    return Form(
        _file_schema("JSON Lines", contentSchema=form.schema),
        lambda value: form.read(_content(_lines, value)),
        lambda values, spool: spool.file(map(to_line, form.write(values, spool))),
    )


def or_in_a_file(form: Form) -> Form:
    """A list or a text, which the sender may put in a file if it is large."""
    is_list = form.schema["type"] == "array"
    parse = _lines if is_list else bytes.decode
    return form._replace(
        schema={"anyOf": [form.schema, _file_schema("JSON Lines" if is_list else "UTF-8 text")]},
        read=lambda value: form.read(
            _content(parse, value) if isinstance(value, dict) and "file" in value else value
        ),
    )
