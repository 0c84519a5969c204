"""This toolkit as the subject of the suite: `validate` itself, and the rewriter that it uses."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, Store, Triple

from semantica_conformance.checks.catalogue import PROFILES
from semantica_conformance.checks.census import take_census
from semantica_conformance.engines.loading import load
from semantica_conformance.engines.scope import everything
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.axioms import axioms_in, checking_entailment, standard_views
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.results.findings import Severity, Verdict
from semantica_conformance.sparql.tree import Atom, O, S, distinct
from semantica_conformance.suite.judging import Judgement, NoAnswer, pattern_of
from semantica_conformance.validation import validate

_MOST_REMARKS = 5


class Toolkit:
    def judge(self, document: Path) -> Judgement:
        return self.judge_under(document, *PROFILES)

    def judge_under(self, document: Path, *profiles: str) -> Judgement:
        [result] = validate(document, profiles=profiles).results
        if result.verdict not in (Verdict.VALID, Verdict.INVALID):
            raise NoAnswer(f"{result.verdict}: {result.reason}")
        valid = result.verdict is Verdict.VALID
        findings = [each for each in result.findings if valid or each.severity is Severity.ERROR]
        remarks = (f"{each.rule.id}: {each.message}" for each in findings[:_MOST_REMARKS])
        return Judgement(valid, frozenset(each.rule.id for each in findings), tuple(remarks))

    def entails(self, premise: Path, conclusion: Sequence[Triple]) -> bool:
        source = load(premise)
        scope = everything(source.graphs())
        census = take_census(source, scope)
        entailment = checking_entailment(
            axioms_in(source, scope, census.properties, census.classes)
        )
        asker = Asker(source, scope, Rewriter(entailment, census, standard_views()))
        seen = Store()
        seen.extend(quad for triple in conclusion for quad in _statements_like(triple, asker))
        return bool(seen.query(f"ASK {{ {' . '.join(map(pattern_of, conclusion))} }}"))


def _statements_like(triple: Triple, asker: Asker) -> Iterator[Quad]:
    """All that a check sees of the triple's property, or of its class."""
    is_typing = triple.predicate == RDF.type and isinstance(triple.object, NamedNode)
    pattern = Atom(S, triple.predicate, triple.object if is_typing else O)
    for row in asker.ask(distinct([S, O], pattern)).rows:
        if not isinstance(row["s"], Literal | Triple):
            yield Quad(row["s"], triple.predicate, row.get("o", triple.object))
