"""Decisions and texts of every awkward shape. Each has one right explanation."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, cycle

from semantica_conformance.datasets import Document, Rationale, Span
from semantica_conformance.evidence.recorder import ITEM
from semantica_conformance.tracks import variety
from semantica_conformance.tracks.explainability_3_1.factors import Batch
from semantica_conformance.tracks.explainability_3_1.protocol import Decision, Factor, Policy

_DECISIONS = 270
_ROUTINE_ASKED = 12
_CHAIN = 8

# Neighbours are easily confused: by case, accent, number, escape, length or last segment.
_NAMES = (
    *(ITEM + "{}." + twin.replace(" ", "%20") for twin in chain.from_iterable(variety.NEAR_TWINS)),
    *(ITEM + "{}." + variety.long_text(ending).replace(" ", "-") for ending in "12"),
    "https://example.org/north/{}#1",
    "https://example.org/south/{}#1",
)
_TEXTS = (
    *variety.PUNCTUATED,
    *variety.FOREIGN_WORDS,
    "two\nlines",
    variety.long_text("adjourned"),
)
_CONTRIBUTIONS = (
    (0.3, 0.2, 0.1),  # no more than the three
    (1.0, 1.0, 1.0, 0.5),  # the three are tied
    (2.0, 1.0, 0.5, 0.25, 0.25),
    (100.0, 20.0, 10.0, 9.0, 3.0),  # not in this order as text
    (0.5, 0.25, 0.125, 0.0, -50.0, -900.0),  # most of the weight is against
    (4e-9, 3e-9, 2e-9, 1e-9, 0.0),  # lost by rounding
    (1.000000004, 1.000000003, 1.000000002, 1.000000001, 1.0),  # lost in single precision
    (4e12, 3e12, 2e12, 1e12, 1e11),  # past 32 bits
    (1000.0, 0.02, 0.01, 0.005),  # one outweighs the rest
)


def decisions(seed: int) -> Batch:
    """One graph of hundreds, in which neither policy nor precedent follows from anything else."""
    generator = random.Random(seed)
    policies = (
        *(Policy(f"{ITEM}lending:{version}", "Lend with care") for version in (1, 2, 10)),
        *(
            Policy(f"{name.format('policy')}:1", text)
            for name, text in zip(_NAMES, cycle(_TEXTS), strict=False)
        ),
    )
    ids = [name.format("decision") for name in _NAMES]
    awkward = len(ids)
    ids += [f"{ITEM}loan.{number}" for number in range(_DECISIONS - awkward)]

    made = []
    for number, iri in enumerate(ids):
        # Each set of contributions comes in its own order, and then in the opposite one.
        turn, place = divmod(number, len(_CONTRIBUTIONS))
        sizes = list(_CONTRIBUTIONS[place])[:: -1 if turn else 1]
        if number == _DECISIONS - 1:
            sizes = [3.0, *(generator.random() for _ in range(300)), 2.0]
            sizes.insert(150, 4.0)
        elif number >= awkward:
            generator.shuffle(sizes)
        made.append(
            Decision(
                iri,
                # Scenarios recur, with other outcomes and other reasons.
                f"application {number // 2} from {_TEXTS[number // 2 % len(_TEXTS)]}",
                generator.choice(("approved", "declined", "referred")),
                _factors(iri, sizes),
                policies[number % len(policies)].id,
                _precedent(ids[:number], generator),
            )
        )
    first, routine, last = made[: len(policies)], made[len(policies) : -2], made[-2:]
    asked = [*first, *generator.sample(routine, _ROUTINE_ASKED), *last, *first[:3]]
    generator.shuffle(asked)
    return Batch(tuple(made), policies, tuple(asked))


def _factors(decision: str, sizes: Sequence[float]) -> tuple[Factor, ...]:
    """Two of a decision's factors may have one text, and their ids differ only in case."""
    return tuple(
        Factor(f"{decision}.{'fF'[place % 2]}{place // 2}", _TEXTS[place // 2 % len(_TEXTS)], size)
        for place, size in enumerate(sizes)
    )


def _precedent(earlier: Sequence[str], generator: random.Random) -> str | None:
    """First a chain; then, in turn, none, a much-cited one and any."""
    if 0 < len(earlier) <= _CHAIN:
        return earlier[-1]
    if len(earlier) % 3 == 0:
        return None
    return earlier[0] if len(earlier) in (10, 13, _DECISIONS - 1) else generator.choice(earlier)


_QUOTES = (
    "Glaciers carve valleys",
    "Surgeons sterilise instruments",
    "Orchestras rehearse symphonies daily",
    "Volcanoes erupt",
    " ".join(variety.FOREIGN_WORDS[2:5]),
    " ".join(variety.FOREIGN_WORDS[5:]),
    " ".join(variety.LONG_WORDS),
    "O'Brien records AC/DC",
)
_FILLER = ("Nothing", "else", "happened", "that", "morning", "or", "the", "next")


def texts() -> Iterator[Rationale]:
    """A query quotes one sentence, and shares no word with any other."""
    # The lengths of the documents, in sentences; and the document and place of the quoted one.
    layouts = (
        ((1,), 0, 0),
        ((6,), 0, 0),
        ((6,), 0, 5),
        ((3, 4), 1, 0),
        ((3, 4), 0, 2),
        ((2, 1, 5), 2, 4),
        ((400,), 0, 399),
        ((400,), 0, 200),
    )
    for number in range(2 * len(layouts)):
        lengths, home, place = layouts[number % len(layouts)]
        # Each query comes twice, with different texts.
        query = _QUOTES[number // 2]
        pages = [[_FILLER[: 2 + (number + at) % 7] for at in range(size)] for size in lengths]
        pages[home][place] = tuple(query.split())
        start = sum(map(len, pages[home][:place]))
        documents = {f"page{page}": Document(tuple(each)) for page, each in enumerate(pages)}
        span = Span(f"page{home}", start, start + len(pages[home][place]))
        yield Rationale(str(number), query, "SUPPORTS", documents, (span,))
