"""Asks a subject which tokens justify a verdict, and records them beside the gold tokens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product

from numpy.random import RandomState

from semantica_conformance.datasets import Document, Rationale, Span
from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.explainability_3_1.protocol import (
    Explainer,
    Sentence,
    TextDecision,
)

# Each fact as a document states it, and as a claim rewords it.
_FACTS = (
    ("{} was founded by settlers from {} .", "Settlers from {1} founded {0}"),
    ("{} exports most of its timber to {} .", "{1} buys timber exported by {0}"),
    ("A railway links {} with {} .", "{0} and {1} are linked by rail"),
    ("{} signed a treaty with {} after the war .", "{1} has a treaty with {0}"),
    ("The river that flows through {} rises near {} .", "The river of {0} has its source at {1}"),
    ("{} lost the regional final to {} .", "{1} beat {0} in a final"),
)
_TOWNS = tuple(
    start + end
    for start in ("Alm", "Bir", "Cor", "Dun", "Esk", "Fal", "Gil", "Hol")
    for end in ("by", "ford", "wick")
)


def generated(count: int, seed: int) -> Iterator[Rationale]:
    """Claims that reword one or two of twelve sentences, which share towns and phrases."""
    random = RandomState(seed)
    for number in range(count):
        towns = random.choice(_TOWNS, 6, replace=False).tolist()
        sentences, claims = [], []
        # Never one fact of one pair twice: a link or a treaty holds both ways round.
        facts = list(product(_FACTS, combinations(towns, 2)))
        for index in random.choice(len(facts), 12, replace=False):
            (stated, reworded), pair = facts[index]
            sentences.append(tuple(stated.format(*pair).split()))
            claims.append(reworded.format(*pair))
        claimed = {claims[index] for index in random.randint(12, size=random.randint(1, 3))}
        spans, position = [], 0
        for tokens, claim in zip(sentences, claims, strict=True):
            if claim in claimed:
                spans.append(Span("gazetteer", position, position + len(tokens)))
            position += len(tokens)
        documents = {"gazetteer": Document(tuple(sentences))}
        yield Rationale(
            str(number), "; ".join(sorted(claimed)), "SUPPORTS", documents, tuple(spans)
        )


def given(instances: Sequence[Rationale]) -> Iterator[str]:
    for number, instance in enumerate(instances):
        offsets, length = {}, 0
        for name, document in instance.documents.items():
            offsets[name] = length
            length += sum(map(len, document.sentences))
        yield (
            f"{node('text', number)} a sc:TextDecision ; sc:tokenCount {length} ; "
            f"rdfs:label {literal(f'{instance.id}: {instance.query}')} ."
        )
        gold = (range(offsets[name] + a, offsets[name] + b) for name, a, b in instance.spans)
        yield from _spans(number, "goldSpan", gold)


def mark_rationales(
    instances: Sequence[Rationale], open_part: Callable[[], Explainer], evidence: Recorder
) -> None:
    explainer = open_part()
    for number, instance in enumerate(instances):
        sentences, length = [], 0
        for name, document in instance.documents.items():
            for tokens in document.sentences:
                sentences.append(Sentence(name, length, tokens))
                length += len(tokens)
        decision = TextDecision(instance.query, instance.classification, tuple(sentences))
        marked = list(explainer.find_rationale(decision))
        for span in marked:
            if span.step != 1 or span.start < 0 or span.stop > length:
                raise ValueError(f"{span} is not a run of the {length} tokens of {instance.id}")
        for statements in _spans(number, "markedSpan", marked):
            evidence.add(statements)


def _spans(text: int, role: str, spans: Iterable[range]) -> Iterator[str]:
    for span in _merged(spans):
        part = node(role, text, span.start)
        # The class sets the workload's spans apart from the subject's.
        typed = "a sc:GoldSpan ; " if role == "goldSpan" else ""
        yield (
            f"{node('text', text)} sc:{role} {part} . "
            f"{part} {typed}sc:fromToken {span.start} ; sc:toToken {span.stop} ."
        )


def _merged(spans: Iterable[range]) -> list[range]:
    """The same tokens, each once."""
    merged: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return merged
