"""Describes the anonymous nodes in findings by their owners, as they have no name to show."""

import re
from dataclasses import replace

from pyoxigraph import BlankNode, Literal, Quad

from semantica_conformance.checks.surroundings import Surroundings
from semantica_conformance.rdf.naming import ANONYMOUS, MENTION, Namer, is_anonymous
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, SC
from semantica_conformance.results.findings import Finding

_MOST_OWNERS = 3
_MOST_CELLS = 1000


class Describer:
    """Turns what `Namer.mention` wrote into words such as "[prov:qualifiedUsage of ex:run]"."""

    def __init__(self, namer: Namer, surroundings: Surroundings) -> None:
        self._name, self._surroundings = namer.term, surroundings
        self._descriptions: dict[tuple[Term, int], str] = {}

    def finding(self, finding: Finding) -> Finding:
        if not (finding.timeline or "_:" in finding.message or "_:" in "".join(finding.notes)):
            return finding
        if shacl := finding.shacl:
            said = (Literal(self.text(m.value), language=m.language) for m in shacl.messages)
            shacl = replace(shacl, messages=tuple(said))
        return replace(
            finding,
            shacl=shacl,
            message=self.text(finding.message),
            notes=tuple(map(self.text, finding.notes)),
            timeline=finding.timeline and finding.timeline.labelled(self.text),
        )

    def text(self, text: str) -> str:
        first: dict[str, str] = {}

        def described(mention: re.Match[str]) -> str:
            if not (words := self._described(BlankNode(label := mention[1]), _MOST_OWNERS)):
                return ANONYMOUS
            is_other = first.setdefault(words, label) != label
            return f"[another {words.removeprefix('a ')}]" if is_other else f"[{words}]"

        return MENTION.sub(described, text)

    def _described(self, node: Term, depth: int) -> str:
        if (words := self._descriptions.get((node, depth))) is None:
            words = self._descriptions[node, depth] = self._description(node, depth)
        return words

    def _description(self, node: Term, depth: int) -> str:
        if not is_anonymous(node):
            return self._name(node)
        if depth and (owning := self._owning(node)):
            role = "member" if owning.predicate == RDF.first else self._name(owning.predicate)
            return f"{role} of {self._described(owning.subject, depth - 1) or ANONYMOUS}"
        said = [
            (quad.predicate != RDF.type, self._name(quad.predicate), self._name(quad.object))
            for quad in self._surroundings.said_of(node)
            if not quad.predicate.value.startswith(SC.iri)
        ]
        if not said:
            return ""
        is_property, predicate, value = min(said)
        return f"{predicate} {value}" if is_property else f"a {value}"

    def _owning(self, node: Term) -> Quad | None:
        """A named owner, if there is one. The cells of a list belong to the list's owner."""
        for _ in range(_MOST_CELLS):
            owners = self._surroundings.naming(node)
            owning = (
                owners[0] if len(owners) == 1 else min(owners, key=self._preference, default=None)
            )
            if not owning or owning.predicate != RDF.rest:
                return owning
            node = owning.subject
        return None

    def _preference(self, quad: Quad) -> tuple[bool, str, str]:
        return is_anonymous(quad.subject), self._name(quad.subject), quad.predicate.value
