"""`verify`: makes a certificate again, and says where the two differ."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from semantica_conformance.arguments import checked
from semantica_conformance.certificates.assessing import assess
from semantica_conformance.certificates.certifying import certificate_of
from semantica_conformance.certificates.model import (
    Assertion,
    Assessment,
    Certificate,
    Files,
    Options,
    Part,
)
from semantica_conformance.certificates.reading import read_certificate
from semantica_conformance.certificates.rule_sets import OWN_FILES, anchored, own_files
from semantica_conformance.certificates.snapshots import take_snapshots
from semantica_conformance.certificates.writing import with_checksum
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Inputs
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.held import Readable
from semantica_conformance.policy.configuration import Configuration
from semantica_conformance.policy.settings import Settings, documents, several
from semantica_conformance.results.findings import Severity, Verdict
from semantica_conformance.text import plural, printable
from semantica_conformance.validation import Validator

_PATIENCE = 5
"""A digest's work varies with labels and order, and what was certified must be verifiable."""


class Agreement(StrEnum):
    VERIFIED = "verified"
    NEWER_RULES = "same data, newer rules"
    OLDER_RULES = "same data, older rules"
    MISMATCH = "mismatch"


class Difference(NamedTuple):
    part: str
    """`signature` (the checksum), `proof`, `issuer`, `page`, `data`, `ontologies`, `shapes`,
    `queries`, `imports`, `rules`, `outcome` or `content`."""
    message: str


@dataclass(frozen=True)
class Verification:
    agreement: Agreement
    differences: tuple[Difference, ...]
    stated: Certificate
    recomputed: Certificate | None = None
    """None if other data, or other files of the user's, made it pointless to judge again."""

    @property
    def issuer(self) -> str | None:
        """The did:key that signed the certificate. With None, its date and issuer are unproven."""
        return self.stated.issuer

    @property
    def exit_status(self) -> int:
        """1 for a mismatch, and otherwise that of the verdict which the data gets now."""
        if self.agreement is Agreement.MISMATCH or self.recomputed is None:
            return Verdict.INVALID.exit_status
        return self.recomputed.exit_status

    def __bool__(self) -> bool:
        """True only if the certificate is of this data, and the data conforms."""
        return self.exit_status == 0


@checked
def verify(
    certificate: str | os.PathLike[str],
    *sources: Inputs,
    endpoint: str | Endpoint | None = None,
    issuer: str | None = None,
    merge: bool = False,
    exclude: Sequence[str] = (),
    ontologies: Inputs = (),
    shapes: Inputs = (),
    queries: Sequence[str | Path] = (),
    input_format: str | None = None,
    contexts: Mapping[str, str | Path] | None = None,
) -> Verification:
    """Judge the sources again under the options that the certificate states, and compare.

    With `issuer`, a did:key, the certificate must bear that issuer's proof.
    Ontologies, shapes and queries are looked for where the certificate says, unless they are
    given. A certificate or source that cannot be read raises `ConformanceError`.
    """
    stated, faults = read_certificate(certificate)
    options = stated.assessment.options
    if merge and not options.merge:
        raise ConformanceError(
            "the certificate is of sources that were each judged alone: leave --merge out, or "
            "certify them with it"
        )
    given = {"ontologies": ontologies, "shapes": shapes, "queries": queries}
    paths = {sort: _paths(sort, documents(given[sort]), options) for sort in given}
    differences = [*map(Difference._make, faults.items()), *_issuer_differences(stated, issuer)]
    is_intact = not differences
    settings = replace(
        _settings(options, paths),
        exclude=(*options.exclude, *several(exclude)),
        input_format=input_format,
        contexts=contexts,
    )
    snapshots = take_snapshots(sources, endpoint, settings, options.kind, _PATIENCE)
    validator = Validator.configured(settings, Configuration())
    files = own_files(validator)
    others = [*_data_differences(stated.parts, snapshots.parts), *_file_differences(options, files)]
    if others:
        return Verification(Agreement.MISMATCH, (*differences, *others), stated)

    kept = {sort: found for sort, found in options.files.items() if sort != "imports"}
    assessment = assess(snapshots, validator, replace(options, files=kept | files))
    if "imports" in options.files:
        imports = assessment.options.files.get("imports", Files("", ("none was found",)))
        if others := list(_file_differences(options, {"imports": imports})):
            return Verification(Agreement.MISMATCH, (*differences, *others), stated)
    recomputed = certificate_of(_as_held_then(assessment, stated.assessment), snapshots)
    changes = list(_outcome_differences(stated, recomputed))
    as_then = with_checksum(replace(recomputed, version=stated.version))
    if is_intact and as_then.signature_sha256 == stated.signature_sha256:
        return Verification(Agreement.VERIFIED, (), stated, recomputed)
    # Unification and graph search are code, so the version is part of the rules too.
    if is_intact and (recomputed.version, as_then.rules_sha256) != (
        stated.version,
        stated.rules_sha256,
    ):
        is_older = _release(recomputed.version) < _release(stated.version)
        agreement = Agreement.OLDER_RULES if is_older else Agreement.NEWER_RULES
        rules = Difference("rules", f"certified by {_rules(stated)}; now {_rules(recomputed)}")
        return Verification(agreement, (rules, *changes), stated, recomputed)
    otherwise = Difference("content", "it says more, or other, than `certify` writes")
    return Verification(
        Agreement.MISMATCH, (*differences, *changes) or (otherwise,), stated, recomputed
    )


def _as_held_then(now: Assessment, then: Assessment) -> Assessment:
    """The same statements verify wherever they are held, so a note on their store is kept."""
    if not (now.coverage and then.coverage):
        return now
    left_out = [entry for entry in now.coverage.left_out if not entry.is_about_the_store]
    left_out += [entry for entry in then.coverage.left_out if entry.is_about_the_store]
    return replace(now, coverage=replace(now.coverage, left_out=tuple(sorted(left_out))))


def _issuer_differences(stated: Certificate, issuer: str | None) -> Iterator[Difference]:
    if issuer is not None:
        from semantica_conformance.certificates.proofs import demanded

        if stated.issuer != (wanted := demanded(issuer)):
            found = (
                f"it was signed by {stated.issuer}" if stated.issuer else "it has no sound proof"
            )
            yield Difference("issuer", f"{found}, and {wanted} is demanded")


def _paths(sort: str, given: Sequence[Readable], options: Options) -> tuple[Readable, ...]:
    if sort not in options.files:
        if given:
            raise ConformanceError(
                f"the certificate was made without {OWN_FILES[sort]}: leave it out"
            )
        return ()
    if given:
        return anchored(given)
    stated = options.files[sort].locations
    # A certificate must not make us wait on a pipe or read a device.
    missing = [path for path in stated if not (Path(path).is_file() or Path(path).is_dir())]
    if missing or not stated:
        raise ConformanceError(
            f"the certificate was made with {sort} that are not at "
            f"{', '.join(missing) or 'any stated place'}: name them with {OWN_FILES[sort]}"
        )
    return stated


def _settings(options: Options, paths: Mapping[str, Sequence[Any]]) -> Settings:
    # Of a policy, only this can change a certificate. The rest may name rules that are gone.
    raised = {
        rule: severity
        for rule, severity in options.severity.items()
        if severity == Severity.ERROR and rule not in options.ignore
    }
    return Settings(
        bundles=options.bundles,
        merge=options.merge,
        graphs=options.graphs,
        union=options.union,
        profiles=options.profiles,
        inclusive_ends=options.inclusive_ends,
        ontologies=paths["ontologies"],
        shapes=paths["shapes"],
        queries=paths["queries"],
        fail_on=options.fail_on,
        severity=raised,
    )


def _file_differences(stated: Options, files: Mapping[str, Files]) -> Iterator[Difference]:
    for sort, found in files.items():
        if found.sha256 != stated.files[sort].sha256:
            places = ", ".join(found.locations)
            yield Difference(sort, f"these are not the certified {sort}: {places}")


def _data_differences(stated: Sequence[Part], found: Sequence[Part]) -> Iterator[Difference]:
    def unmatched(parts: Sequence[Part], others: Sequence[Part]) -> Iterator[str]:
        left = Counter(part.sha256 for part in others)
        for part in parts:
            left[part.sha256] -= 1
            if left[part.sha256] < 0:
                size = plural(part.statements, "statement")
                yield f"{part.location} ({size}, digest {part.sha256[:12]})"

    yield from (Difference("data", f"not certified: {each}") for each in unmatched(found, stated))
    for each in unmatched(stated, found):
        yield Difference("data", f"certified, but not given: {each}")


def _outcome_differences(stated: Certificate, recomputed: Certificate) -> Iterator[Difference]:
    if stated.verdict is not recomputed.verdict:
        message = f"the verdict is stated as {stated.verdict}, and is {recomputed.verdict}"
        yield Difference("outcome", message)
    before, after = (_by_test(each.assessment.assertions) for each in (stated, recomputed))
    for test, name in sorted({*before, *after}):
        was, now = (side.get((test, name), "absent") for side in (before, after))
        if was != now:
            yield Difference("outcome", f"{name} is stated as {was}, and is {now}")


def _by_test(assertions: Iterable[Assertion]) -> dict[tuple[str, str], str]:
    outcomes = defaultdict(list)
    for each in assertions:
        value = f" ({each.value})" if each.value else ""
        outcomes[each.test, printable(each.name)].append(each.outcome + value)
    return {test: ", ".join(sorted(stated)) for test, stated in outcomes.items()}


def _rules(certificate: Certificate) -> str:
    return f"version {certificate.version} with rules {certificate.rules_sha256[:12]}"


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", version)[:3]]
