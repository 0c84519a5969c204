"""Judges snapshots, and states the outcome of each rule or gate."""

from dataclasses import replace
from functools import partial
from urllib.parse import quote

from semantica_conformance.certificates.model import Assertion, Assessment, Kind, Options
from semantica_conformance.certificates.rule_sets import imported_files, portable
from semantica_conformance.certificates.snapshots import Snapshots
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import Rule, SourceResult, Verdict
from semantica_conformance.results.scorecards import GateResult, Origin, Outcome
from semantica_conformance.validation import Validator

OUTCOME_OF = {
    Verdict.VALID: Outcome.PASSED,
    Verdict.INVALID: Outcome.FAILED,
    Verdict.INCONCLUSIVE: Outcome.CANT_TELL,
}
_escaped = partial(quote, safe="")


def assess(snapshots: Snapshots, validator: Validator, options: Options) -> Assessment:
    """Evidence must pass its gates, and be valid data too."""
    data = _of_data(snapshots, validator, options)
    if options.kind is Kind.DATA:
        return data
    verdict, gates, system = _of_evidence(snapshots, options)
    rules = [one for one in data.assertions if one.outcome in (Outcome.FAILED, Outcome.CANT_TELL)]
    outcome = OUTCOME_OF[data.verdict]
    if outcome is Outcome.CANT_TELL and not rules:  # evidence need not use PROV or OWL-Time
        outcome = Outcome.INAPPLICABLE
    else:
        verdict = Verdict.worst([verdict, data.verdict])
    whole = Assertion(SC.validation.value, "validation", "is valid data", outcome)
    return replace(
        data,
        verdict=verdict,
        assertions=tuple(sorted([*gates, whole, *rules])),
        reason=data.reason if verdict is Verdict.INCONCLUSIVE and rules else "",
        system=system,
    )


def _of_data(snapshots: Snapshots, validator: Validator, options: Options) -> Assessment:
    """A policy can make the verdict stricter, and never milder."""
    library = validator.library(snapshots.gathered)
    results = validator.results(snapshots.gathered, library).results
    snapshots.require_unchanged()
    options = replace(options, files={**options.files, **imported_files(library.neighbours)})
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
        for rule in (entry.rule, *entry.clouds):
            undecided.setdefault(rule, set()).add(entry.reason)
    # Any rule may fail in a file that could not be opened.
    for unread in (result for result in results if not result.rules):
        for rule in (rule for result in results for rule in result.rules):
            undecided.setdefault(rule, set()).add(f"a file was not read: {unread.reason}")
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
    covered = [result.coverage for result in results if result.coverage]
    of_stores = (f"{what}: {why}" for each in covered for what, why in each.of_store)
    return Assessment(
        verdict,
        assertions,
        options,
        portable(reason, shapes),
        coverage=Coverage.total(covered),
        passed_over=(*of_stores, *snapshots.gathered.passed_over),
    )


def _is_out_of_scope(result: SourceResult) -> bool:
    """Inconclusive, though no rule was left undecided for that reason."""
    reasons = {entry.reason for entry in result.not_checked}
    return result.verdict is Verdict.INCONCLUSIVE and result.reason not in reasons


def _of_evidence(snapshots: Snapshots, options: Options) -> tuple[Verdict, list[Assertion], str]:
    from semantica_conformance.harness.judging import gate

    sources = []
    for snapshot in snapshots.sources:
        # Metrics compute with literals, so they need them held by value.
        sources.append(by_value := EmbeddedSource(name=snapshot.name))
        by_value.add(snapshot.statements())
    scorecard = gate(*sources, graphs=options.graphs, subject=options.subject)
    [verdict] = (v for v, outcome in OUTCOME_OF.items() if outcome is scorecard.outcome)
    system = " ".join(filter(None, [scorecard.subject, scorecard.version]))
    return verdict, list(map(_of_gate, scorecard.gates)), system


def _of_gate(gate: GateResult) -> Assertion:
    from semantica_conformance.harness.workloads import is_public

    names = [gate.track, gate.gate, gate.dataset, *filter(None, [gate.api])]
    workload = gate.workload
    notes = [
        note for note, holds in (("guard", gate.guard), ("synthetic", gate.synthetic)) if holds
    ]
    # A verifier may lack a public dataset, so a certificate never vouches for such a workload.
    if workload and (workload.origin is Origin.PRODUCER or is_public(gate.dataset)):
        notes.append(f"producer's own workload, n = {gate.n or 0}")
    if workload and workload.narrowed:
        notes.append(f"narrowed to {workload.narrowed}")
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
