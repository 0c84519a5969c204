"""Reads the built-in checks: the .rq files in queries/ and the shapes in shapes/."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.resources import bundled
from semantica_conformance.results.findings import Rule, Severity
from semantica_conformance.shacl import ShapesGraph, compile_shapes
from semantica_conformance.sparql.patterns import View, expanded

PROFILES = ("prov", "time")
VOCABULARY = "vocabulary"
"""The checks that apply under either profile."""

_HEADER_LINE = re.compile(r"^# ([a-z-]+): (.*(?:\n#   .*)*)", re.MULTILINE)
_VIEW = re.compile(r"CONSTRUCT \{ \?s (\S+) \?o \} WHERE \{(.*)\}", re.DOTALL)
_RULE_FIELDS = ("name", "problem", "remedy", "link")


@dataclass(frozen=True, eq=False)
class Check:
    rule: Rule
    query: str
    message: str
    """A sentence in which `{variable}` stands for that variable's value."""
    origin: str = ""
    """The file that defines it, from the project's root."""
    header: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        return Path(self.origin).stem

    @cached_property
    def variables(self) -> list[str]:
        """What the query selects, without question marks."""
        selected = re.search(r"^\s*SELECT DISTINCT ([^{]*)", self.query, re.MULTILINE)
        return re.findall(r"\?(\w+)", selected[1]) if selected else []


def checks(profile: str, *, as_written: bool = True) -> tuple[Check, ...]:
    return _query_checks(profile) + _shape_checks(profile, as_written)


def vocabulary_check(name: str) -> Check:
    return next(check for check in checks(VOCABULARY) if check.name == name)


@cache
def rules(*profiles: str) -> tuple[Rule, ...]:
    """The rules of these profiles, or of all, errors first."""
    found = {check.rule for name in (*(profiles or PROFILES), VOCABULARY) for check in checks(name)}
    return tuple(sorted(found, key=lambda rule: (rule.severity, rule.profile, rule_order(rule))))


def rule_order(rule: Rule) -> tuple[bool, str]:
    return not re.fullmatch(r"c\d+", rule.id), rule.id


@cache
def views() -> tuple[View, ...]:
    texts = (path.read_text("utf-8") for path in sorted(bundled("queries", "views").glob("*.rq")))
    found = (_VIEW.findall(text)[0] for text in texts)
    return tuple(View(expanded(head), body) for head, body in found)


@cache
def _query_checks(profile: str) -> tuple[Check, ...]:
    files = list(_query_files(profile))
    # Of the files that share a rule, one describes it and the others only name it.
    described = {header["rule"]: _rule(header, profile) for *_, header in files if "name" in header}
    return tuple(
        Check(described[header["rule"]], query, header.get("message", ""), origin, header)
        for origin, query, header in files
    )


def _query_files(profile: str) -> Iterator[tuple[str, str, dict[str, str]]]:
    for path in sorted(bundled("queries", profile).rglob("*.rq")):
        query = path.read_text("utf-8")
        lines = _HEADER_LINE.findall(query.partition("\n\n")[0])
        header = {key: value.replace("\n#   ", " ") for key, value in lines}
        yield path.relative_to(bundled()).as_posix(), query, header


@cache
def _shape_checks(profile: str, as_written: bool) -> tuple[Check, ...]:
    if profile == VOCABULARY:
        return ()
    origin = f"shapes/{profile}.ttl"
    shapes = ShapesGraph.read(bundled(origin))
    compiled = compile_shapes(shapes, as_written=as_written)
    assert not compiled.uncompiled, compiled.uncompiled
    described = {check.rule.id: check.rule for check in _query_checks(profile)}
    found = []
    for constraint in compiled.constraints:
        header = {
            key: getattr(value, "value", "")
            for key in ("rule", *_RULE_FIELDS)
            if (value := shapes.value(constraint.root, SC[key]))
        }
        rule = described.get(header["rule"]) or _rule(header, profile)
        message = (constraint.message or "").replace("{$this}", "{focus}").replace("{?", "{")
        found.append(Check(rule, constraint.query, message, origin, header))
    return tuple(found)


def _rule(header: Mapping[str, str], profile: str) -> Rule:
    name, problem, remedy, link = (header[key] for key in _RULE_FIELDS)
    severity = Severity(header.get("severity", "error"))
    return Rule(header["rule"], name, severity, profile, problem, remedy, link)


def origins(rule: Rule) -> list[str]:
    """The files that check a rule."""
    return sorted({check.origin for check in checks(rule.profile) if check.rule == rule})
