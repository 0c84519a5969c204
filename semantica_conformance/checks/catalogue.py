"""Reads the built-in checks: the .rq files in queries/ and the shapes in shapes/."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.reasoning.views import View
from semantica_conformance.resources import bundled
from semantica_conformance.results.findings import Rule, Severity
from semantica_conformance.shacl import ShapesGraph, shipped_constraints
from semantica_conformance.sparql.headers import read_header
from semantica_conformance.sparql.parser import parse
from semantica_conformance.sparql.tree import Select

PROFILES = ("prov", "time")
"""Those that apply unless others are chosen."""
HISTORY = "history"
ALL_PROFILES = (*PROFILES, HISTORY)
VOCABULARY = "vocabulary"
"""The checks that apply under every profile."""

_RULE_FIELDS = ("name", "problem", "remedy", "link")


@dataclass(frozen=True, eq=False)
class Check:
    rule: Rule
    definition: Select | str
    """The query, or its text, which is parsed only if the data calls for the check."""
    message: str
    """A sentence in which `{variable}` stands for that variable's value."""
    origin: str = ""
    """The file that defines it, from the project's root."""
    header: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def query(self) -> Select:
        try:
            return parse(self.definition) if isinstance(self.definition, str) else self.definition
        except SyntaxError as error:
            error.add_note(f"in {self.origin}")
            raise

    @cached_property
    def name(self) -> str:
        return Path(self.origin).stem

    @cached_property
    def variables(self) -> list[str]:
        """What the query selects, without question marks."""
        return [variable.value for variable in self.query.variables]


def checks(profile: str, *, as_written: bool = True) -> tuple[Check, ...]:
    return _query_checks(profile) + _shape_checks(profile, as_written)


def vocabulary_check(name: str) -> Check:
    return next(check for check in checks(VOCABULARY) if check.name == name)


@cache
def rules(*profiles: str) -> tuple[Rule, ...]:
    """The rules of these profiles, or of all, errors first."""
    names = (*(profiles or ALL_PROFILES), VOCABULARY)
    found = {check.rule for name in names for check in checks(name)}
    return tuple(sorted(found, key=lambda rule: (rule.severity, rule.profile, rule_order(rule))))


def rule_order(rule: Rule) -> tuple[bool, str]:
    return not re.fullmatch(r"c\d+", rule.id), rule.id


@cache
def views() -> tuple[View, ...]:
    texts = (path.read_text("utf-8") for path in sorted(bundled("queries", "views").glob("*.rq")))
    return tuple(map(View.read, texts))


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
    root = bundled()
    for path in sorted(bundled("queries", profile).rglob("*.rq")):
        text = path.read_text("utf-8")
        yield path.relative_to(root).as_posix(), text, read_header(text)


@cache
def _shape_checks(profile: str, as_written: bool) -> tuple[Check, ...]:
    if profile not in PROFILES:
        return ()
    origin = f"shapes/{profile}.ttl"
    shapes = ShapesGraph.read(bundled(origin))
    described = {check.rule.id: check.rule for check in _query_checks(profile)}
    found = []
    for constraint in shipped_constraints(shapes, as_written=as_written):
        header = {
            key: getattr(value, "value", "")
            for key in ("rule", *_RULE_FIELDS)
            if (value := shapes.value(constraint.root, SC[key]))
        }
        rule = described.get(header["rule"]) or _rule(header, profile)
        message = (constraint.message or "").replace("{$this}", "{focus}")
        found.append(Check(rule, constraint.query, message, origin, header))
    return tuple(found)


def _rule(header: Mapping[str, str], profile: str) -> Rule:
    name, problem, remedy, link = (header[key] for key in _RULE_FIELDS)
    severity = Severity(header.get("severity", "error"))
    return Rule(header["rule"], name, severity, profile, problem, remedy, link)


def origins(rule: Rule) -> list[str]:
    """The files that check a rule."""
    return sorted({check.origin for check in checks(rule.profile) if check.rule == rule})
