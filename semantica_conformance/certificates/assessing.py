"""Judges snapshots, and states the outcome of each rule or gate."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import quote

from semantica_conformance.certificates.model import Assertion, Assessment, Options
from semantica_conformance.certificates.rule_sets import portable
from semantica_conformance.certificates.snapshots import Snapshot
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.gathering import gather
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.findings import Rule, SourceResult, Verdict
from semantica_conformance.results.scorecards import GateResult, Outcome
from semantica_conformance.validation import Validator

OUTCOME_OF = {
    Verdict.VALID: Outcome.PASSED,
    Verdict.INVALID: Outcome.FAILED,
    Verdict.INCONCLUSIVE: Outcome.CANT_TELL,
}
_escaped = partial(quote, safe="")


def assess_data(
    snapshots: Sequence[Snapshot], validator: Validator, options: Options
) -> Assessment:
    """A policy can make the verdict stricter, and never milder."""
    results = validator.results(gather([snapshot.source for snapshot in snapshots]))
    for result in results:
        if result.verdict is Verdict.ERROR:
            raise ConformanceError(f"{result.source}: {result.reason}")
    verdict = Verdict.worst(v for each in results for v in (each.verdict, each.strict_verdict))
    failed = {
        finding.rule
        for result in results
        for finding in (*result.findings, *result.ignored, *result.baselined)
    }
    undecided: dict[Rule, set[str]] = {}
    for entry in (entry for result in results for entry in result.not_checked):
        undecided.setdefault(entry.rule, set()).add(entry.reason)
    applied = {rule for result in results if not _is_out_of_scope(result) for rule in result.rules}
    shapes = options.files["shapes"].locations if "shapes" in options.files else ()

    def assertion(rule: Rule) -> Assertion:
        outcome = Outcome.PASSED if rule in applied else Outcome.INAPPLICABLE
        if rule in failed or rule in undecided:
            outcome = Outcome.FAILED if rule in failed else Outcome.CANT_TELL
        name = portable(rule.id, shapes)
        # A user's rule may have the name of a shipped one.
        family = f"{rule.profile}:" if rule.profile in ("shapes", "queries") else ""
        return Assertion(
            SC[f"rule:{family}{_escaped(name)}"].value,
            name,
            portable(rule.name, shapes),
            outcome,
            severity=rule.severity,
            info=portable("; ".join(sorted(undecided.get(rule, ()))), shapes),
        )

    rules = {*failed, *undecided, *(rule for result in results for rule in result.rules)}
    reasons = [result.reason for result in results if result.reason]
    reason = min(reasons, default="") if verdict is Verdict.INCONCLUSIVE else ""
    assertions = tuple(sorted(map(assertion, rules)))
    return Assessment(verdict, assertions, options, portable(reason, shapes))


def _is_out_of_scope(result: SourceResult) -> bool:
    """Inconclusive, though no rule was left undecided for that reason."""
    reasons = {entry.reason for entry in result.not_checked}
    return result.verdict is Verdict.INCONCLUSIVE and result.reason not in reasons


def assess_evidence(snapshots: Sequence[Snapshot], options: Options) -> Assessment:
    from semantica_conformance.harness.judging import gate

    sources = []
    for snapshot in snapshots:
        # Metrics compute with literals, so they need them held by value.
        sources.append(by_value := EmbeddedSource(name=snapshot.source.name))
        by_value.add(snapshot.source.quads())
    scorecard = gate(*sources, graphs=options.graphs, subject=options.subject)
    [verdict] = (v for v, outcome in OUTCOME_OF.items() if outcome is scorecard.outcome)
    system = " ".join(filter(None, [scorecard.subject, scorecard.version]))
    return Assessment(verdict, tuple(sorted(map(_of_gate, scorecard.gates))), options, "", system)


def _of_gate(gate: GateResult) -> Assertion:
    names = [gate.track, gate.gate, gate.dataset, *filter(None, [gate.api])]
    notes = [
        note for note, holds in (("guard", gate.guard), ("synthetic", gate.synthetic)) if holds
    ]
    title = " ".join(filter(None, [gate.gate, gate.threshold, *(f"({note})" for note in notes)]))
    # The last digits of a sum of floats depend on the order of the statements.
    value = f"{gate.value:.9g}" if isinstance(gate.value, float) else str(gate.value)
    is_decided = gate.outcome in (Outcome.PASSED, Outcome.FAILED)
    return Assertion(
        SC[f"gate:{':'.join(map(_escaped, names))}"].value,
        "/".join(names),
        title,
        gate.outcome,
        value="" if gate.value is None else value,
        info="" if is_decided else gate.detail or "",
    )
