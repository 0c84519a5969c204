"""`certify`: from sources to a certificate."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from semantica_conformance import __version__
from semantica_conformance.certificates.assessing import assess_data, assess_evidence
from semantica_conformance.certificates.model import Assessment, Certificate, Files, Kind, Options
from semantica_conformance.certificates.rule_sets import (
    full_paths,
    own_files,
    shipped_digest,
    text_digest,
)
from semantica_conformance.certificates.snapshots import Snapshot, is_evidence, take_snapshots
from semantica_conformance.certificates.writing import signed, syntax_of, write
from semantica_conformance.checks.catalogue import PROFILES
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Input
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import read_text
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.policy.configuration import Configuration, read_configuration
from semantica_conformance.results.findings import Severity
from semantica_conformance.validation import Validator, several


def certify(
    *sources: Input,
    output: str | Path | None = None,
    endpoint: str | Endpoint | None = None,
    kind: str | None = None,
    graphs: Sequence[str] = (),
    subject: str | None = None,
    union: bool = False,
    profiles: Sequence[str] | None = None,
    ontologies: Sequence[str | Path] = (),
    shapes: Sequence[str | Path] = (),
    queries: Sequence[str | Path] = (),
    input_format: str | None = None,
    contexts: Mapping[str, str | Path] | None = None,
    fail_on: str | None = None,
    ignore: Sequence[str] = (),
    severity: Mapping[str, str] | None = None,
    baseline: str | Path | None = None,
    config: str | Path | None = None,
) -> Certificate:
    """Judge data as `validate` does, or track evidence as `gate` does, and record the outcome.

    The certificate is written to `output` whatever the verdict, and is true only if it conforms.
    `kind` is "data" or "evidence"; by default, a source that holds a run is evidence. What cannot
    be read in full raises `ConformanceError`, and nothing is written.
    """
    if kind not in (None, *Kind):
        raise ConformanceError(f"cannot certify '{kind}': use data or evidence")
    stated = Configuration() if config is None else read_configuration(config)
    paths = {
        "ontologies": full_paths(*stated.ontologies, *several(ontologies)),
        "shapes": full_paths(*stated.shapes, *several(shapes)),
        "queries": full_paths(*stated.queries, *several(queries)),
    }
    accepted = baseline or stated.baseline
    mildest = fail_on or stated.fail_on or Severity.ERROR
    if output is not None:
        syntax_of(Path(output))  # refused before the work, not after it
        own = (path for given in paths.values() for path in given)
        inputs = [*sources, *own, accepted, config, *(contexts or {}).values()]
        require_apart([output], inputs, whole_folders=True)
    # The baseline is only disclosed: a certificate counts every finding.
    validator = Validator.configured(
        graphs=graphs,
        union=union,
        profiles=PROFILES if profiles is None else profiles,
        ontologies=paths["ontologies"],
        shapes=paths["shapes"],
        queries=paths["queries"],
        fail_on=mildest,
        ignore=(*stated.ignore, *several(ignore)),
        severity={**stated.severity, **(severity or {})},
        contexts=contexts,
    )
    chosen = tuple(sorted(set(validator.graphs)))
    snapshots = take_snapshots(sources, endpoint, chosen, kind, input_format, contexts)

    if any(is_evidence(snapshot.source, chosen, kind) for snapshot in snapshots):
        for_data = (union, ontologies, shapes, queries, fail_on, ignore, severity, baseline)
        if profiles is not None or any(for_data):
            raise ConformanceError(
                "track evidence is judged by its gates, which take no profile, shapes or other "
                "option of `validate`. To certify it as PROV data, add --kind data"
            )
        assessment = assess_evidence(
            snapshots, Options(Kind.EVIDENCE, graphs=chosen, subject=subject)
        )
    elif subject is not None:
        raise ConformanceError("--subject chooses among the runs of track evidence, not in data")
    else:
        files = own_files(validator, paths)
        if accepted:
            digest = text_digest([("baseline", read_text(Path(accepted)))])
            files["baseline"] = Files(digest, full_paths(accepted))
        policy = validator.judge.policy
        options = Options(
            Kind.DATA,
            validator.profiles,
            chosen,
            union,
            mildest,
            policy.ignore,
            policy.severity,
            files,
        )
        assessment = assess_data(snapshots, validator, options)
    certificate = certificate_of(assessment, snapshots)
    if output is not None:
        write(certificate, Path(output))
    return certificate


def certificate_of(assessment: Assessment, snapshots: Sequence[Snapshot]) -> Certificate:
    parts = tuple(snapshot.part for snapshot in snapshots)
    return signed(Certificate(assessment, parts, shipped_digest(assessment.options), __version__))
