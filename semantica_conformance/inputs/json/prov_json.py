"""Reads PROV-JSON."""

from collections.abc import Iterator
from typing import Any

from prov.constants import PROV_ATTRIBUTE_QNAMES, PROV_BUNDLE
from prov.model import ProvDocument
from prov.serializers.provjson import decode_json_document
from pyoxigraph import Quad

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.json.values import listed
from semantica_conformance.inputs.prov.converting import converted
from semantica_conformance.inputs.prov.stand_ins import BLANK, TIME_ARGUMENTS, UNPREFIXED, StandIns
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.naming import made_up

_TIMES = {f"prov:{name}" for name in TIME_ARGUMENTS}
_REFERENCES = set(map(str, PROV_ATTRIBUTE_QNAMES))
_NAME_TYPES = ("prov:QUALIFIED_NAME", "xsd:QName")
_ELEMENTS = ("entity", "activity", "agent")
# Writers number the blank identifiers of each kind of relation apart.
_KIND_NAMED_BY = {"prov:generation": "wasGeneratedBy", "prov:usage": "used"}
_BLANK_PREFIX = "semantica-conformance-blank"
_FIRST_BLANK = 1 << 64  # past the numbers of statements


def prov_json_quads(content: Any, declared: Declarations) -> Iterator[Quad]:
    def read(stand_ins: StandIns) -> ProvDocument:
        if isinstance(content, dict):
            _Container(content, stand_ins, {}, has_default=False).prepare()
        try:
            decode_json_document(content, document := ProvDocument())
        except KeyError as error:
            if error.args != (PROV_BUNDLE,):
                raise
            raise ReadError("a bundle cannot contain a bundle. Move it to the top") from error
        return document

    return converted(read, declared)


class _Container:
    """Rewrites a document or bundle so that `prov` reads it. What is misshapen is left to fail."""

    def __init__(
        self,
        content: dict[str, Any],
        stand_ins: StandIns,
        blanks: dict[tuple[int, str, str], str],
        *,
        has_default: bool,
    ) -> None:
        self._content, self._stand_ins, self._blanks = content, stand_ins, blanks
        prefixes = _object(content.get("prefix"))
        self._has_default = has_default or "default" in prefixes or "" in prefixes

    def prepare(self) -> None:
        groups = {
            kind: records
            for kind, records in self._content.items()
            if kind not in ("prefix", "bundle") and isinstance(records, dict)
        }
        for records in groups.values():
            for statements in records.values():
                for statement in map(_object, listed(statements)):
                    self._prepare_statement(statement)
        for kind, records in groups.items():
            self._content[kind] = _merged(
                (self._identifier(kind, k), v) for k, v in records.items()
            )
        bundles = _object(self._content.get("bundle"))
        for name, bundle in list(bundles.items()):
            inner = _Container(
                _object(bundle), self._stand_ins, self._blanks, has_default=self._has_default
            )
            inner.prepare()
            if (mended := inner._name(name)) not in bundles:
                bundles[mended] = bundles.pop(name)

    def _prepare_statement(self, statement: dict[str, Any]) -> None:
        for key, given in statement.items():
            values = [self._value(key, value) for value in listed(given)]
            statement[key] = values if isinstance(given, list) else values[0]
        attributes = _merged((self._attribute(key), value) for key, value in statement.items())
        statement.clear()
        statement.update(attributes)

    def _value(self, key: str, value: Any) -> Any:
        if isinstance(value, dict) and isinstance(text := value.get("$"), str):
            if value.get("type") in _NAME_TYPES and "lang" not in value:
                return value | {"$": self._reference(key, text)}
            return value | {"$": self._stand_ins.time(text)} if key in _TIMES else value
        if isinstance(value, str) and key in _REFERENCES:
            return self._reference(key, value)
        return self._stand_ins.time(value) if isinstance(value, str) and key in _TIMES else value

    def _reference(self, key: str, name: str) -> str:
        is_blank = name.startswith("_:")
        return self._blank(_KIND_NAMED_BY.get(key, ""), name) if is_blank else self._name(name)

    def _identifier(self, kind: str, name: str) -> str:
        if not name.startswith("_:"):
            return self._name(name)
        if kind in _ELEMENTS:
            return self._blank("", name)
        return self._blanks.get((id(self._content), kind, name), name)

    def _blank(self, kind: str, name: str) -> str:
        self._declare(_BLANK_PREFIX, BLANK)
        fresh = f"{_BLANK_PREFIX}:{made_up(_FIRST_BLANK + len(self._blanks)).value}"
        return self._blanks.setdefault((id(self._content), kind, name), fresh)

    def _name(self, name: str) -> str:
        self._give_default(name)
        return self._stand_ins.name(name, has_default=self._has_default)

    def _attribute(self, name: str) -> str:
        self._give_default(name)
        return self._stand_ins.attribute(name, has_default=self._has_default)

    def _give_default(self, name: str) -> None:
        if ":" not in name and not self._has_default:
            self._declare("default", UNPREFIXED)

    def _declare(self, prefix: str, namespace: str) -> None:
        _object(self._content.setdefault("prefix", {}))[prefix] = namespace


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _merged(pairs: Iterator[tuple[str, Any]]) -> dict[str, Any]:
    """Two names may be one once mended."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        members[key] = listed(members[key]) + listed(value) if key in members else value
    return members
