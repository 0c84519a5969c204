"""The suite's PROV-O entailment cases. They test this toolkit's reasoning, not the subject."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.model import Trial

if TYPE_CHECKING:
    from semantica_conformance.suite.cases import Case


def entailment_trial() -> Trial:
    cases = _cases()
    paths = [path for case in cases for path in (case.document, case.conclusion) if path]
    digest = digest_of(b"".join(path.read_bytes() for path in paths))
    return Trial("entailment", "prov-suite", answer_cases, digest, len(cases), given=_expectations)


def _expectations() -> Iterator[str]:
    from semantica_conformance.suite.cases import Kind

    for case in _cases():
        expected = _word(case.kind is Kind.ENTAILMENT)
        yield f"{node('case', case.name)} a sc:EntailmentCase ; sc:expected {expected} ."


def answer_cases(_subject: Callable[[], object], evidence: Recorder) -> None:
    from semantica_conformance.suite.judging import triples_of
    from semantica_conformance.suite.toolkit import Toolkit

    for case in _cases():
        assert case.document and case.conclusion
        inferred = Toolkit().entails(case.document, triples_of(case.conclusion))
        evidence.add(f"{node('case', case.name)} sc:answered {_word(inferred)} .")


def _word(entailed: bool) -> str:
    return literal("entailed" if entailed else "not entailed")


def _cases() -> list["Case"]:
    # Imported here because each subject process imports this track, and needs no validator.
    from semantica_conformance.suite.cases import read_cases

    return [case for case in read_cases() if case.conclusion and case.section == "prov-o"]
