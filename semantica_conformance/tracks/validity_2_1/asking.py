"""Puts the questions to a retriever and records what comes back."""

from collections.abc import Callable, Iterator, Sequence

from semantica_conformance.evidence.recorder import Recorder, interval, literal, node
from semantica_conformance.text import plural
from semantica_conformance.tracks.validity_2_1.protocol import Retriever
from semantica_conformance.tracks.validity_2_1.workloads import Workload


def given(workload: Workload) -> Iterator[str]:
    for fact in workload.facts:
        yield (
            f"{node('fact', fact.id)} a sc:Fact ; rdfs:label {literal(fact.text)} ; "
            f"sc:validTime {interval(fact.valid_from, fact.valid_until)} ."
        )
    for number, question in enumerate(workload.questions):
        answers = "".join(f" ; sc:answer {node('fact', answer)}" for answer in question.answers)
        yield (
            f"{node('question', number)} a sc:Question ; rdfs:label {literal(question.text)} ; "
            f"sc:askedAt {literal(question.at)} ; sc:limit {question.limit}{answers} ."
        )


def ask(workload: Workload, open_retriever: Callable[[], Retriever], evidence: Recorder) -> None:
    ids = {fact.id for fact in workload.facts}
    retriever = open_retriever()
    retriever.index_facts(tuple(workload.facts))
    for number, (text, at, _, control, limit) in enumerate(workload.questions):
        hits = list(retriever.retrieve_facts(text, at, limit))
        # Either would thin out the stale and future rates.
        if len(hits) > limit:
            raise ValueError(
                f"asked for at most {plural(limit, 'fact')}, the subject gave {len(hits)}"
            )
        if unknown := [hit for hit in hits if not isinstance(hit, str) or hit not in ids]:
            raise ValueError(f"the subject returned {unknown[0]!r}, which is not the id of a fact")
        if ranked := [*_ranked("sc:hit", hits), *_ranked("sc:controlHit", control)]:
            evidence.add(f"{node('question', number)} {' ; '.join(ranked)} .")


def _ranked(predicate: str, facts: Sequence[str]) -> Iterator[str]:
    for rank, fact in enumerate(facts, 1):
        yield f"{predicate} [ sc:rank {rank} ; sc:fact {node('fact', fact)} ]"
