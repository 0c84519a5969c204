"""Puts faults into words, in the user's own prefixes."""

import re
from collections.abc import Iterator, Sequence

from pyoxigraph import BlankNode

from semantica_conformance.checks.faults import Fault
from semantica_conformance.rdf.naming import MADE_UP, Namer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, expanded
from semantica_conformance.reasoning.entailment import Entailment, Step
from semantica_conformance.results.findings import Extent, Finding
from semantica_conformance.sparql.headers import filled

_MADE_UP_LABEL = re.compile(MADE_UP)
_MOST_LISTED = 3
_LONGEST_LITERAL = 120


class Wording:
    def __init__(self, namer: Namer, entailment: Entailment) -> None:
        self._namer = namer
        self._entailment = entailment
        self._notes: dict[tuple[str, Step, Term | None], tuple[str, ...]] = {}

    def findings(self, faults: Sequence[Fault]) -> list[Finding]:
        """The findings, in an order that does not depend on made-up blank node labels."""
        return [self._finding(fault) for fault in sorted(faults, key=stable_order)]

    def _finding(self, fault: Fault) -> Finding:
        rule, values = fault.check.rule, {**fault.values, "focus": fault.focus}
        message = filled(fault.check.message, values, self._words)
        own = [filled(note, values, self._words) for note in fault.notes]
        notes = tuple(dict.fromkeys([*self._why_typed(fault), *own]))
        focus, witness = fault.focus, fault.witness
        extent = Extent(fault.focus, fault.knot or fault.witness, fault.others)
        drawn = fault.timeline and fault.timeline.labelled(lambda t: filled(t, values, self._words))
        stated = rule, rule.severity, focus, message, witness, fault.graph, notes
        remedy = None if (fix := fault.check.header.get("remedy")) == rule.remedy else fix
        return Finding(
            *stated,
            extent=extent,
            timeline=drawn,
            unshown=fault.unshown,
            remedy=remedy,
            unlisted=fault.unlisted,
        )

    def _words(self, value: Term | Sequence[Term] | str) -> str:
        if isinstance(value, str):
            return value
        if not isinstance(value, Sequence):
            text = self._namer.mention(value)
            is_long = len(text) > _LONGEST_LITERAL and text.startswith('"')
            return text[:_LONGEST_LITERAL] + '..."' if is_long else text
        names = [self._words(term) for term in value[:_MOST_LISTED]]
        if len(value) > _MOST_LISTED:
            names.append(f"{len(value) - _MOST_LISTED:,} more")
        return f"{', '.join(names[:-1])} and {names[-1]}"

    def _why_typed(self, fault: Fault) -> Iterator[str]:
        """How each statement gives the focus one of the classes that the check is about."""
        classes = fault.check.header.get("explains")
        for triple in fault.witness if classes else ():
            step = Step(triple.predicate, inverse=triple.subject != fault.focus)
            if step.inverse and triple.object != fault.focus:
                continue
            key = (classes or "", step, triple.object if step == Step(RDF.type) else None)
            if key not in self._notes:
                self._notes[key] = tuple(self._explain(*key))
            yield from self._notes[key]

    def _explain(self, classes: str, step: Step, stated_class: Term | None) -> Iterator[str]:
        name = self._namer.term
        for kind in map(expanded, classes.split()):
            if stated_class is None:
                if step in self._entailment.typing_steps(kind):
                    end = "value" if step.inverse else "subject"
                    yield f"The {end} of {name(step.property)} is always a {name(kind)}."
            elif stated_class != kind and stated_class in self._entailment.subclasses(kind):
                yield f"Every {name(stated_class)} is a {name(kind)}."


def stable_order(fault: Fault) -> tuple[str, ...]:
    focus = str(fault.focus)
    if type(fault.focus) is BlankNode:
        focus = _MADE_UP_LABEL.sub("", " ".join([focus, *map(str, fault.witness)]))
    return (
        fault.check.origin,
        str(fault.graph),
        focus,
        _MADE_UP_LABEL.sub("", str(fault.witness[0])) if fault.witness else "",
    )
