"""A validation, as one SHACL validation report for each source."""

from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from semantica_conformance.rdf.naming import Labeller
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import DCTERMS, PREFIXES, RDF, RDFS, SC, SH
from semantica_conformance.results.findings import (
    Finding,
    Policy,
    Rule,
    Severity,
    SourceResult,
    ValidationResult,
    Verdict,
)
from semantica_conformance.results.graph import described
from semantica_conformance.text import printable

FORMAT_VERSION = 1

_POLICY = BlankNode("policy")
_SEVERITIES = {Severity.ERROR: SH.Violation, Severity.WARNING: SH.Warning}
_UNDECIDED = (Verdict.INCONCLUSIVE, Verdict.ERROR)


def render(result: ValidationResult) -> str:
    triples = [
        triple
        for number, one in enumerate(result.results, 1)
        for triple in _Report(one, number).triples(result.policy)
    ]
    triples += _stated(result.policy) if result.policy else ()
    found = (f for one in result.results for f in (*one.findings, *one.ignored, *one.baselined))
    for rule in dict.fromkeys(finding.rule for finding in found):
        triples += _described(rule)
    prefixes = {name: PREFIXES[name] for name in ("sh", "sc", "dcterms", "rdfs", "prov", "time")}
    text = serialize(triples, format=RdfFormat.TURTLE, prefixes=prefixes) or b""
    return printable(text.decode())


def rule_iri(rule: Rule) -> NamedNode:
    return _named(rule.id)


def _named(rule: str) -> NamedNode:
    return SC["rule:" + quote(rule, safe="")]


def _stated(policy: Policy) -> Iterator[Triple]:
    for predicate, path in (
        (SC.configuration, policy.configuration),
        (SC.baseline, policy.baseline),
    ):
        if path:
            yield Triple(_POLICY, predicate, Literal(printable(path)))
    yield from (Triple(_POLICY, SC.ignores, _named(rule)) for rule in policy.ignore)
    for rule, severity in policy.severity.items():
        predicate = SC.treatsAsError if severity is Severity.ERROR else SC.treatsAsWarning
        yield Triple(_POLICY, predicate, _named(rule))


def _described(rule: Rule) -> Iterator[Triple]:
    yield Triple(rule_iri(rule), RDFS.label, Literal(rule.name))
    for predicate, text in ((RDFS.comment, rule.problem), (SC.remedy, rule.remedy)):
        if text:
            yield Triple(rule_iri(rule), predicate, Literal(text))
    if rule.link:
        yield Triple(rule_iri(rule), SC.link, Literal(rule.link))


class _Report:
    def __init__(self, result: SourceResult, number: int) -> None:
        self._result = result
        self._name = f"report{number}"
        self._namer = Labeller(result.prefixes)

    def triples(self, policy: Policy) -> Iterator[Triple]:
        result, report = self._result, BlankNode(self._name)
        # An excused finding is still a result: a reader that knows only SHACL must see it.
        excuses = {
            None: result.findings,
            SC.ignored: result.ignored,
            SC.baselined: result.baselined,
        }
        found = [(finding, excuse) for excuse, some in excuses.items() for finding in some]
        nodes = [BlankNode(f"{self._name}-result{n}") for n in range(1, len(found) + 1)]
        doubt = BlankNode(f"{self._name}-undecided")
        is_undecided = result.verdict in _UNDECIDED or result.strict_verdict in _UNDECIDED
        # In SHACL any result, even a warning, means "does not conform". sc:verdict is finer.
        conforms = not nodes and not is_undecided
        yield Triple(report, RDF.type, SH.ValidationReport)
        yield Triple(report, SH.conforms, Literal(conforms))
        yield Triple(report, DCTERMS.source, Literal(printable(result.source)))
        yield Triple(report, SC.verdict, Literal(str(result.verdict)))
        yield Triple(report, SC.formatVersion, Literal(FORMAT_VERSION))
        if policy:
            yield Triple(report, SC.policy, _POLICY)
            yield Triple(report, SC.strictVerdict, Literal(str(result.strict_verdict)))
        if result.reason:
            yield Triple(report, SC.reason, Literal(printable(result.reason)))
        for entry in result.not_checked:
            yield Triple(report, SC.notChecked, rule_iri(entry.rule))
        yield from (Triple(report, SH.result, node) for node in nodes)
        if is_undecided:
            yield Triple(report, SH.result, doubt)
            yield from self._undecided(doubt, report)
        for node, (finding, excuse) in zip(nodes, found, strict=True):
            yield from self._finding(node, finding)
            if excuse:
                yield Triple(node, excuse, Literal(True))

    def _undecided(self, node: BlankNode, report: BlankNode) -> Iterator[Triple]:
        """SHACL has no third answer: a report with no result would say that the data conforms."""
        result = self._result
        reasons = dict.fromkeys(
            filter(None, [result.reason, *(e.reason for e in result.not_checked)])
        )
        message = f"No verdict was reached: {'; '.join(reasons) or 'nothing was checked'}"
        return described(
            node,
            (RDF.type, SH.ValidationResult),
            (SH.resultSeverity, SH.Violation),
            (SH.focusNode, report),
            (SH.resultMessage, Literal(printable(message), language="en")),
            (SH.sourceShape, SC.Source),
            (SH.sourceConstraintComponent, SC.CheckedConstraintComponent),
            (SC.ignored, result.verdict not in _UNDECIDED or None),
        )

    def _finding(self, node: BlankNode, finding: Finding) -> Iterator[Triple]:
        shacl, rule = finding.shacl, rule_iri(finding.rule)
        statements = "\n".join(map(self._namer.statement, finding.witness))
        is_regraded = finding.severity is not finding.rule.severity
        details: dict[NamedNode, Term | None] = {
            RDF.type: SH.ValidationResult,
            SH.resultSeverity: (
                shacl.severity if shacl and not is_regraded else _SEVERITIES[finding.severity]
            ),
            SC.defaultSeverity: _SEVERITIES[finding.rule.severity] if is_regraded else None,
            SH.focusNode: finding.focus,
            SH.sourceShape: shacl.shape if shacl else rule,
            SH.sourceConstraintComponent: shacl.component
            if shacl
            else SH.SPARQLConstraintComponent,
            SH.sourceConstraint: shacl.constraint if shacl else rule,
            SH.resultPath: shacl.path if shacl else None,
            SH.value: shacl.value if shacl else None,
            SC.rule: rule,
            SC.graph: finding.graph,
            SC.unlisted: Literal(finding.unlisted) if finding.unlisted else None,
            SC.witness: Literal(statements) if statements else None,
        }
        for predicate, value in details.items():
            if value is not None:
                yield Triple(node, predicate, self._own(value))
        # A user's query does not say which language its message is in.
        own = Literal(finding.message, language=None if finding.rule.profile == "queries" else "en")
        for message in (shacl and shacl.messages) or [own]:
            yield Triple(node, SH.resultMessage, message)
        for step in shacl.path_triples if shacl else ():
            yield Triple(self._own(step.subject), step.predicate, self._own(step.object))  # type: ignore[arg-type]

    def _own(self, term: Term) -> Term:
        """Blank nodes of different sources are different, whatever their labels."""
        if type(term) is not BlankNode:
            return term
        return BlankNode(f"{self._name}-data-{self._namer.term(term).removeprefix('_:')}")
