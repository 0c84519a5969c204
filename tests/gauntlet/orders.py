"""A search over every order of a history's calls, and small seeded histories to try it on."""

from datetime import UTC, datetime, timedelta
from itertools import product

from semantica_conformance.tracks.gauntlet.protocol import Feature, Key
from semantica_conformance.tracks.gauntlet.transcripts import Asked, Span, Transcript, Written

ORIGIN = datetime(2025, 1, 1, tzinfo=UTC)
DAYS = range(-5, 70, 5)


def day(number):
    return None if number is None else ORIGIN + timedelta(days=number)


def second(number):
    return None if number is None else ORIGIN + timedelta(seconds=number)


def write(value, start, end=None, span=None, at=1, **more):
    span = span and Span(1, *span)
    return Written(value, day(start), day(end), second(at), second(at), span=span, **more)


def read(valid, answer, span=None, known=None, **more):
    method = Feature.AS_OF if valid is None else Feature.BITEMPORAL if known else Feature.VALID_AT
    known = 100 if valid is None and not known else known
    span = span and Span(2, *span)
    return Asked(method, day(valid), second(known), tuple(sorted(answer)), span=span, **more)


def transcript(events, scenario="test", number=1):
    return Transcript(number, scenario, "a test", ORIGIN, timedelta(seconds=1), tuple(events))


def due(writes, probe):
    """By painting each write over the ones before it."""
    painted = {}
    for each in writes:
        if each.key == probe.key and (not probe.known or each.began <= probe.known):
            points = [probe.valid] if probe.valid else map(day, DAYS)
            painted |= {point: each.value for point in points if each.covers(point)}
    return tuple(sorted(set(painted.values()) - {None}))


def is_right(writes, probe):
    answer = probe.answer if probe.valid else tuple(sorted(set(probe.answer)))
    return answer == due(writes, probe)


def fits_some_order(calls, made=()):
    """Whether the calls, reads too, can be made one at a time and in keeping with real time."""
    for place, call in enumerate(calls):
        rest = [*calls[:place], *calls[place + 1 :]]
        if any(other.span.returned < call.span.called for other in rest):
            continue
        if isinstance(call, Written):
            if fits_some_order(rest, (*made, call)):
                return True
        elif is_right(made, call) and fits_some_order(rest, made):
            return True
    return not calls


def fits_some_outcome(events):
    """Whether the probes are right for some choice of which interrupted writes were made."""
    cut = [each for each in events if isinstance(each, Written) and each.killed == "during"]
    for choice in product((True, False), repeat=len(cut)):
        lost = [each for each, is_lost in zip(cut, choice, strict=True) if is_lost]
        kept = [each for each in events if each not in lost]
        if all(
            is_right([each for each in kept[:place] if isinstance(each, Written)], probe)
            for place, probe in enumerate(kept)
            if isinstance(probe, Asked)
        ):
            return True
    return False


def _some_write(chance, value, **more):
    start, end = sorted(chance.sample((0, 10, 20, 30), 2))
    period = chance.choices([(start, end), (start, None)], (3, 1))[0]
    if chance.random() < 0.25:
        return write(None, *chance.choices([period, (None, None)], (3, 1))[0], **more)
    return write(value, *period, **more)


def _answered(chance, probe, writes, errs):
    """Rightly, or as from some other state, or with a value added."""
    if chance.random() < errs:
        writes = chance.sample(writes, chance.randint(0, len(writes)))
    answer = due(writes, probe)
    if chance.random() < errs / 5:
        answer += (chance.choice([*answer, "A", "made up"]),)
    return probe._replace(answer=tuple(sorted(answer)))


def some_race(chance):
    """Each call takes effect at one of its moments. Some reads then err, in or out of sight."""
    writes, size = chance.randint(1, 4), chance.randint(5, 8)
    spans = []
    for _ in range(size):
        called = chance.randrange(20)
        spans.append((called, called + chance.choice((1, 2, 4, 15))))
    calls = [
        _some_write(chance, "ABCD"[n], span=span, at=chance.choice((1, 3)))
        for n, span in enumerate(spans[:writes])
    ]
    for span in spans[writes:]:
        calls.append(
            read(chance.choice((5, 15, 15, None)), (), span, chance.choice((None, None, 2)))
        )
    made = []
    for place in sorted(range(size), key=lambda n: chance.uniform(*spans[n])):
        if place < writes:
            made.append(calls[place])
        else:
            others = calls[:writes] if chance.random() < 0.3 else made
            calls[place] = _answered(chance, calls[place], others, 0.3)
    return calls


def some_kills(chance):
    """Two keys, each of which may have a write cut short, and reads that may disagree on it."""
    events, keys = [], [None, Key("a", "b")]
    unharmed, lost = list(keys), []
    for at in range(2, 12, 2):
        key = chance.choice(keys)
        killed = "during" if key in unharmed and chance.random() < 0.5 else "after"
        events.append(_some_write(chance, f"v{at}", at=at, key=key, killed=killed))
        if killed == "during":
            unharmed.remove(key)
            lost += events[-1:] * chance.randint(0, 1)
        for _ in range(chance.randint(1, 2)):
            known = chance.choice((None, chance.randint(1, at + 1)))
            probe = read(chance.choice((5, 15, None)), (), known=known, key=chance.choice(keys))
            left_out = lost if chance.random() < 0.8 else []
            made = [each for each in events if isinstance(each, Written) and each not in left_out]
            events.append(_answered(chance, probe, made, 0.15))
    return events
