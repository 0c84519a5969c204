"""What `certify` and `verify` print."""

import os
from collections import Counter
from collections.abc import Iterator

from semantica_conformance.certificates.model import Certificate, Kind, Options
from semantica_conformance.certificates.verifying import Agreement, Verification
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.reports.coverage import coverage_line, few
from semantica_conformance.results.findings import Severity, Verdict
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.text import plural, printable

_MOST_LISTED = 10
_CLAIMS = {
    Verdict.VALID: "conforms",
    Verdict.INVALID: "does not conform",
    Verdict.INCONCLUSIVE: "is inconclusive",
}
_HEADLINES = {
    Agreement.VERIFIED: "Verified: the {accurate} is accurate, and the {kind} {claim}.",
    Agreement.NEWER_RULES: "Same data, newer rules: under them the {kind} {claim}.",
    Agreement.OLDER_RULES: "Same data, older rules: under them the {kind} {claim}.",
}


def of_certificate(certificate: Certificate, written_to: str) -> str:
    kind = certificate.assessment.options.kind
    headline = f"The {kind} {_CLAIMS[certificate.verdict]}. Wrote {written_to}, a self-assessment."
    lines = [*_issue(certificate), *_facts(certificate)]
    if not certificate:
        unsound = any(
            each.test == SC.validation.value and each.outcome in (Outcome.FAILED, Outcome.CANT_TELL)
            for each in certificate.assessment.assertions
        )
        command = "gate" if kind is Kind.EVIDENCE and not unsound else "validate"
        lines += [("next", f"`semantica-conformance {command}` shows the details")]
    return _table(headline, lines)


def of_verification(verification: Verification) -> str:
    listed = verification.differences[: 2 * _MOST_LISTED]
    lines = [(part.replace("signature", "checksum"), message) for part, message in listed]
    if more := len(verification.differences) - len(lines):
        lines += [("", f"and {more:,} more")]
    now = verification.recomputed
    if verification.agreement is Agreement.MISMATCH or now is None:
        return _table("Not verified. These parts differ:", lines)
    headline = _HEADLINES[verification.agreement].format(
        accurate="certificate" if verification.issuer else "outcome",
        kind=now.assessment.options.kind,
        claim=_CLAIMS[now.verdict],
    )
    is_same = verification.agreement is Agreement.VERIFIED
    if not verification.issuer:
        headline += " It is unsigned, so its date and issuer are unproven."
    return _table(
        headline,
        [
            *_issue(verification.stated),
            *lines,
            *_facts(verification.stated if is_same else now, is_same),
        ],
    )


def _issue(certificate: Certificate) -> Iterator[tuple[str, str]]:
    if certificate.issuer:
        yield "issuer", certificate.issuer
        yield "signed", certificate.issued


def _facts(certificate: Certificate, as_stated: bool = True) -> Iterator[tuple[str, str]]:
    assessment = certificate.assessment
    size = plural(sum(part.statements for part in certificate.parts), "statement")
    counts = Counter(assertion.outcome for assertion in assessment.assertions)
    yield "system", assessment.system
    yield "reason", assessment.reason
    yield "outcomes", ", ".join(f"{counts[each]:,} {each}" for each in Outcome if counts[each])
    for label, outcomes in (
        ("failed", {Outcome.FAILED}),
        ("not checked", {Outcome.CANT_TELL, Outcome.UNTESTED}),
    ):
        names = [
            each.name + " (warning)" * (each.severity == Severity.WARNING)
            for each in assessment.assertions
            if each.outcome in outcomes
        ]
        yield label, ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
    if assessment.coverage:
        yield "checked", coverage_line(assessment.coverage, {})
    if (sources := len(certificate.parts)) > 1:
        alone = "each judged alone; --merge finds faults that span them"
        yield "sources", f"{sources:,}, {'judged as one' if assessment.options.merge else alone}"
    yield "not read", few(assessment.passed_over)
    yield from _disclosures(assessment.options)
    yield "data", f"{certificate.data_sha256} ({size})"
    if as_stated:
        yield "rules", f"{certificate.rules_sha256} (version {certificate.version})"
        yield "checksum", certificate.signature_sha256


def _disclosures(options: Options) -> Iterator[tuple[str, str]]:
    yield "profiles", ", ".join(options.profiles) or "none"
    yield "periods", "include their ends" * options.inclusive_ends
    ways = ["one document in each source"] * options.union + ["each a bundle"] * options.bundles
    yield "graphs", ", ".join([*options.graphs, *ways])
    yield "excluded", ", ".join(options.exclude)
    yield "fails on", "warnings too" * (options.fail_on == Severity.WARNING)
    for sort, files in sorted(options.files.items()):
        yield sort, ", ".join(map(os.path.relpath, files.locations))
    yield "ignored", ", ".join(options.ignore)
    yield "severities", ", ".join(f"{rule} = {level}" for rule, level in options.severity.items())
    if options.ignore or options.severity or "baseline" in options.files:
        yield "note", "a policy is disclosed, and excuses no finding in a certificate"


def _table(headline: str, rows: list[tuple[str, str]]) -> str:
    lines = [headline, *(f"  {label:<12} {text}" for label, text in rows if text)]
    return "\n".join(printable(line).replace("\n", "\\n") for line in lines)
