"""`certify`: from sources to a certificate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from semantica_conformance import __version__
from semantica_conformance.arguments import checked
from semantica_conformance.certificates.assessing import assess
from semantica_conformance.certificates.model import Assessment, Certificate, Files, Kind, Options
from semantica_conformance.certificates.rule_sets import (
    OWN_FILES,
    anchored,
    full_paths,
    own_files,
    shipped_digest,
    text_digest,
)
from semantica_conformance.certificates.snapshots import Snapshots, is_evidence, take_snapshots
from semantica_conformance.certificates.writing import syntax_of, with_checksum, write
from semantica_conformance.checks.catalogue import HISTORY, PROFILES
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Inputs
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import read_text
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.policy.configuration import Configuration, read_configuration
from semantica_conformance.policy.settings import Settings, documents, several
from semantica_conformance.validation import Validator


@checked
def certify(
    *sources: Inputs,
    output: str | Path | None = None,
    key: str | Path | None = None,
    endpoint: str | Endpoint | None = None,
    kind: str | None = None,
    graphs: Sequence[str] = (),
    subject: str | None = None,
    union: bool = False,
    bundles: bool = False,
    merge: bool = False,
    exclude: Sequence[str] = (),
    profiles: Sequence[str] | None = None,
    inclusive_ends: bool = False,
    ontologies: Inputs = (),
    shapes: Inputs = (),
    queries: Sequence[str | Path] = (),
    input_format: str | None = None,
    contexts: Mapping[str, str | Path] | None = None,
    fail_on: str | None = None,
    ignore: Sequence[str] = (),
    severity: Mapping[str, str] | None = None,
    baseline: str | Path | None = None,
    config: str | Path | None = None,
) -> Certificate:
    """Judge data as `validate` does, track evidence as `gate` does too, and record the outcome.

    The certificate is written to `output` whatever the verdict, and is true only if it conforms.
    `key` names the file of an Ed25519 key, in PEM, to sign it with.
    `kind` is "data" or "evidence"; by default, a source that holds a run is evidence. What cannot
    be read in full raises `ConformanceError`, and nothing is written.
    """
    if kind not in (None, *Kind):
        raise ConformanceError(f"cannot certify '{kind}': use data or evidence")
    stated = Configuration() if config is None else read_configuration(config)
    settings = Settings(
        graphs=sorted(set(several(graphs))),
        union=union,
        bundles=bundles,
        merge=merge,
        exclude=exclude,
        profiles=PROFILES if profiles is None else profiles,
        inclusive_ends=inclusive_ends,
        ontologies=documents(ontologies),
        shapes=documents(shapes),
        queries=queries,
        input_format=input_format,
        contexts=contexts,
        fail_on=fail_on,
        ignore=ignore,
        severity=severity,
        baseline=baseline,
    ).over(stated)
    signer = issuer = None
    if key is not None:
        from semantica_conformance.certificates.proofs import did_of, read_key

        if output is None:
            raise ConformanceError("only a certificate that is written can be signed: give output")
        signer = read_key(key)
        issuer = did_of(signer)
    if output is not None:
        syntax_of(Path(output))  # refused before the work, not after it
        require_apart([output], [*sources, *settings.files, config, key], whole_folders=True)
    paths = {sort: anchored(getattr(settings, sort)) for sort in OWN_FILES}
    # The baseline is only disclosed: a certificate counts every finding.
    validator = Validator.configured(replace(settings, baseline=None, **paths), stated)  # type: ignore[arg-type]
    snapshots = take_snapshots(sources, endpoint, settings, kind)
    has_runs = any(is_evidence(source, settings.graphs, kind) for source in snapshots.sources)
    if subject is not None and not has_runs:
        raise ConformanceError("--subject chooses among the runs of track evidence, not in data")
    files = own_files(validator)
    if settings.baseline:
        digest = text_digest([("baseline", read_text(Path(settings.baseline)))])
        files["baseline"] = Files(digest, full_paths(settings.baseline))
    policy = validator.judge.policy
    options = Options(
        Kind.EVIDENCE if has_runs else Kind.DATA,
        tuple(settings.profiles),
        tuple(settings.graphs),
        union,
        policy.fail_on,
        policy.ignore,
        policy.severity,
        files,
        subject,
        bundles,
        merge,
        tuple(settings.exclude),
        settings.inclusive_ends and HISTORY in settings.profiles,
    )
    assessment = assess(snapshots, validator, options)
    certificate = replace(certificate_of(assessment, snapshots), issuer=issuer)
    if output is not None:
        write(certificate, Path(output), signer)
    return certificate


def certificate_of(assessment: Assessment, snapshots: Snapshots) -> Certificate:
    rules = shipped_digest(assessment.options)
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return with_checksum(Certificate(assessment, snapshots.parts, rules, __version__, issued=now))
