"""Turns what was found in a history into faults, with their timelines."""

from dataclasses import replace
from functools import cache

from pyoxigraph import Triple

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.faults import Fault
from semantica_conformance.checks.history.judging import Flaw, Judgement, Kind
from semantica_conformance.checks.history.periods import Unreadable, Version
from semantica_conformance.checks.history.statements import Said, witness_of
from semantica_conformance.checks.history.sweep import Moment
from semantica_conformance.checks.history.things import History
from semantica_conformance.rdf.terms import Term
from semantica_conformance.results.timelines import Timeline, Window

_LOOK_INCLUSIVE = " The ends look inclusive: if they are, add --inclusive-ends."
_LOOK_EXCLUSIVE = " The ends look exclusive: if they are, leave out --inclusive-ends."


@cache
def check_of(kind: Kind, message: str = "") -> Check:
    checks = catalogue.checks(catalogue.HISTORY)
    return replace(next(check for check in checks if check.rule.id == kind), message=message)


def unreadable_fault(
    history: History, version: Version, problem: Unreadable, graph: Term | None
) -> Fault:
    witness = (*_link(history, version), *witness_of(problem.said))
    values = {"value": problem.said[-1].value} if problem.said else {}
    return Fault(check_of(Kind.UNREADABLE, problem.message), graph, version.node, witness, values)


def flaw_fault(judgement: Judgement, flaw: Flaw, graph: Term | None) -> Fault:
    history, axis = judgement.history, flaw.axis
    versions = sorted(flaw.versions, key=lambda version: axis.span(version, flaw.offset))
    spans = [axis.span(version, flaw.offset) for version in versions]
    texts = axis.texts(versions, flaw.offset)
    values: dict[str, Term | str] = {"axis": axis.name}
    focus, thing = versions[0].node, "{focus}"
    if flaw.kind is Kind.INVERTED:
        label, (end, start) = "inverted", spans[0]
        message = "The {axis} time of {focus} ends before it starts."
        rows = [("{focus}", (start, end))]
    else:
        assert history.thing
        focus = history.thing.node
        if history.thing.property:
            thing, values["property"] = "the {property} of {focus}", history.thing.property
        rows = list(zip(("{first}", "{second}"), spans, strict=True))
        values |= {"first": _name(history, versions[0]), "second": _name(history, versions[1])}
        start, end = sorted((max(span[0] for span in spans), min(span[1] for span in spans)))
        if flaw.kind is Kind.GAP:
            label, message = "gap", f"No version of {thing} holds {{when}}"
        else:
            label = "overlap"
            message = f"Two versions of {thing}, {{first}} and {{second}}, both hold {{when}}"
        values["when"] = _when(texts.get(start), texts.get(end)) + _belief(judgement, flaw)
        message += "." + (_hint(flaw, end - start) if start in texts and end in texts else "")
    windows = tuple(Window(name, texts.get(s), texts.get(e)) for name, (s, e) in rows)
    fault = Window(label, texts.get(start), texts.get(end))
    timeline = Timeline(thing, axis.name, windows, fault, tuple(texts[at] for at in sorted(texts)))
    shown = (triple for v in versions for triple in (*_link(history, v), *witness_of(v.said)))
    witness = tuple(dict.fromkeys(shown))
    return Fault(check_of(flaw.kind, message), graph, focus, witness, values, timeline=timeline)


def _link(history: History, version: Version) -> tuple[Triple, ...]:
    link = history.links[version]
    return link.witness if isinstance(link, Said) else (link,) if link else ()


def _name(history: History, version: Version) -> Term:
    """An annotation is best known by the value that it is on."""
    link = history.links[version]
    is_annotation = isinstance(link, Said) and isinstance(link.value, Triple)
    return link.value.object if is_annotation else version.node  # type: ignore[union-attr]


def _when(start: str | None, end: str | None) -> str:
    if start and end:
        return f"from {start} until {end}"
    return f"from {start} on" if start else f"until {end}" if end else "at all times"


def _belief(judgement: Judgement, flaw: Flaw) -> str:
    if judgement.belief is None:
        return " in transaction time" * (flaw.axis.name == "transaction")
    return f", as believed at {flaw.believed}" if flaw.believed else ", as first believed"


def _hint(flaw: Flaw, length: Moment) -> str:
    axis = flaw.axis
    ends = (axis.periods[version].end for version in flaw.versions)
    if not any(end and axis.unit(end) == length for end in ends):
        return ""
    if flaw.kind is Kind.GAP:
        return _LOOK_INCLUSIVE * (not axis.inclusive)
    return _LOOK_EXCLUSIVE * axis.inclusive
