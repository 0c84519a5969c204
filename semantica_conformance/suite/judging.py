"""Compares what a subject answers with what a case expects."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from pyoxigraph import BlankNode, Triple

from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.reading import Document
from semantica_conformance.results.scorecards import GateResult, Outcome
from semantica_conformance.suite.cases import Case, Kind


class NoAnswer(Exception):
    """The subject said neither yes nor no."""


@dataclass(frozen=True)
class Judgement:
    valid: bool
    rules: frozenset[str] | None = None
    """The rules reported, if the subject names them as the cases do."""
    remarks: tuple[str, ...] = ()


@runtime_checkable
class Validator(Protocol):
    def judge(self, document: Path) -> Judgement: ...


@runtime_checkable
class Profiles(Protocol):
    def judge_under(self, document: Path, *profiles: str) -> Judgement: ...


@runtime_checkable
class Reasoner(Protocol):
    def entails(self, premise: Path, conclusion: Sequence[Triple]) -> bool: ...


def result_of(case: Case, subject: Validator | Reasoner) -> GateResult:
    try:
        outcome, witness = _tried(case, subject)
    except NoAnswer as silence:
        outcome, witness = Outcome.CANT_TELL, silence.args
    return GateResult(
        case.section,
        case.name,
        case.kind,
        outcome,
        detail=case.comment,
        witness=witness,
        test=case.iri,
    )


def _tried(case: Case, subject: Validator | Reasoner) -> tuple[Outcome, tuple[str, ...]]:
    if case.document is None:
        return Outcome.FAILED, ("no handler runs this type of case",)
    if case.conclusion and isinstance(subject, Reasoner):
        faults = _entailment_faults(case.kind, case.document, case.conclusion, subject)
    elif case.profile and isinstance(subject, Profiles):
        faults = _validity_faults(case, subject.judge_under(case.document, case.profile))
    elif not (case.conclusion or case.profile) and isinstance(subject, Validator):
        faults = _validity_faults(case, subject.judge(case.document))
    else:
        return Outcome.INAPPLICABLE, ()
    return Outcome.FAILED if faults else Outcome.PASSED, faults


def _entailment_faults(
    kind: Kind, premise: Path, conclusion: Path, reasoner: Reasoner
) -> tuple[str, ...]:
    triples = triples_of(conclusion)
    if reasoner.entails(premise, triples) == (kind is Kind.ENTAILMENT):
        return ()
    if kind is Kind.NON_ENTAILMENT:
        return tuple(f"wrongly inferred: {triple}" for triple in triples)
    missing = [triple for triple in triples if not reasoner.entails(premise, [triple])]
    return tuple(f"not inferred: {triple}" for triple in missing or triples)


def _validity_faults(case: Case, judgement: Judgement) -> tuple[str, ...]:
    if judgement.valid != (case.kind is Kind.VALID):
        return f"judged {'valid' if judgement.valid else 'invalid'}", *judgement.remarks
    if judgement.rules is not None and (missed := case.rules - judgement.rules):
        return f"did not report {', '.join(sorted(missed))}", *judgement.remarks
    return ()


def triples_of(path: Path) -> list[Triple]:
    triples = [quad.triple for quad in Document(path).quads()]
    if not triples:
        raise ConformanceError(f"{path} holds no statements, so its case would test nothing")
    if any(isinstance(triple.object, Triple) for triple in triples):
        raise ConformanceError(f"{path} holds a triple term, which no entailment case can use")
    return triples


def pattern_of(triple: Triple) -> str:
    """A conclusion's blank nodes say that something exists, so they become variables."""
    return " ".join(variable_of(t) if isinstance(t, BlankNode) else str(t) for t in triple)


def variable_of(node: BlankNode) -> str:
    return f"?b{node.value.encode().hex()}"
