"""The reference explainer: a walk over a PROV-O graph, and a lexical choice of sentences.

The constants of the latter are the best of a grid on ERASER FEVER's validation split. The gate
scores its test split.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pyoxigraph import Literal, NamedNode, Quad, Store

from semantica_conformance.rdf.vocabulary import PROV, RDF, RDFS, SC
from semantica_conformance.subjects import Api
from semantica_conformance.tracks.explainability_3_1.protocol import (
    MAIN_FACTORS,
    Decision,
    Explanation,
    Policy,
    TextDecision,
)

_ENDING = re.compile(r"(?<=\w{3})(s|ed|ing)$")
_STEM_LENGTH = 6
_TITLE_WEIGHT = 0.3  # a document's topic is implied in every one of its sentences
_FURTHER_SHARE = 0.5  # of the query, that a further sentence must newly cover


class ReferenceExplainer:
    def __init__(self) -> None:
        self._store = Store()

    def record_decisions(self, decisions: Sequence[Decision], policies: Sequence[Policy]) -> None:
        for policy in policies:
            self._add_node(policy.id, PROV.Plan, policy.text)
        for decision in decisions:
            made = self._add_node(decision.id, PROV.Activity, decision.scenario)
            self._store.add(Quad(made, SC.outcome, Literal(decision.outcome)))
            self._store.add(Quad(made, PROV.used, NamedNode(decision.policy)))
            if decision.precedent:
                self._store.add(Quad(made, PROV.wasInformedBy, NamedNode(decision.precedent)))
            for factor in decision.factors:
                weighed = self._add_node(factor.id, PROV.Entity, factor.text)
                self._store.add(Quad(made, PROV.used, weighed))
                self._store.add(Quad(weighed, SC.contribution, Literal(factor.contribution)))

    def explain_decision(self, decision: str) -> Explanation:
        used = self._follow(decision, PROV.used)
        contributions = {
            node: float(value) for node in used for value in self._follow(node, SC.contribution)
        }
        return Explanation(
            factors=self._main_factors(contributions),
            policies=[node for node in used if PROV.Plan.value in self._follow(node, RDF.type)],
            precedents=self._follow(decision, PROV.wasInformedBy),
        )

    def export_decisions(self) -> str:
        return "".join(f"{quad.triple} .\n" for quad in self._store)

    def find_rationale(self, decision: TextDecision) -> Iterator[range]:
        """Cover the query's rare words with as few sentences as will do."""
        sentences = decision.sentences
        stems = [_stems(" ".join(sentence.tokens)) for sentence in sentences]
        frequency = Counter(stem for each in stems for stem in each)
        titles = _stems(" ".join({sentence.document for sentence in sentences}))
        uncovered = {
            stem: math.log(1 + len(stems) / frequency[stem])
            * (_TITLE_WEIGHT if stem in titles else 1)
            for stem in _stems(decision.query) & frequency.keys()
        }
        enough = _FURTHER_SHARE * math.fsum(uncovered.values())
        for taken in range(len(sentences)):
            gains = [math.fsum(uncovered[s] for s in each & uncovered.keys()) for each in stems]
            best = gains.index(max(gains))
            if taken and gains[best] <= enough:
                return
            yield sentences[best].span
            uncovered = {stem: uncovered[stem] for stem in uncovered.keys() - stems[best]}

    def _main_factors(self, contributions: dict[str, float]) -> list[str]:
        return sorted(contributions, key=contributions.__getitem__, reverse=True)[:MAIN_FACTORS]

    def _add_node(self, iri: str, kind: NamedNode, label: str) -> NamedNode:
        node = NamedNode(iri)
        self._store.extend([Quad(node, RDF.type, kind), Quad(node, RDFS.label, Literal(label))])
        return node

    def _follow(self, iri: str, link: NamedNode) -> list[str]:
        ends = (quad.object for quad in self._store.quads_for_pattern(NamedNode(iri), link, None))
        return [end.value for end in ends if isinstance(end, NamedNode | Literal)]


@lru_cache(maxsize=2**16)
def _stems(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return frozenset(_ENDING.sub("", word)[:_STEM_LENGTH] for word in words)


APIS = (Api(ReferenceExplainer),)
