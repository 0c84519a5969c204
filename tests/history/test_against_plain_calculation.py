"""Random histories, against a calculation that looks at every moment in every time zone."""

import os
import random
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from tests.history.support import judged

HISTORIES = int(os.environ.get("HISTORIES", "300"))
FIRST, LAST = -1, 9
"""Where open periods start and end. Stated times lie between."""
OVERLAP, GAP, INVERTED = "version-overlap", "version-gap", "inverted-period"


def cut(chance):
    """Periods that meet."""
    times = sorted(chance.sample(range(LAST), chance.randint(2, 5)))
    times[0] = FIRST if len(times) > 2 and chance.random() < 0.3 else times[0]
    times[-1] = LAST if len(times) > 2 and chance.random() < 0.5 else times[-1]
    return list(pairwise(times))


def history(chance, axes):
    """A sound one, often with a few times moved or a version lost or repeated."""
    if axes == 1:
        versions = [[period] for period in cut(chance)]
    else:
        beliefs = defaultdict(list)
        valid = cut(chance)
        for since, until in cut(chance):
            valid = valid if chance.random() < 0.3 else cut(chance)
            for period in valid:
                held = beliefs[period]
                is_kept = held and held[-1][1] == since and (held[-1][0], until) != (FIRST, LAST)
                held.append((held.pop()[0] if is_kept else since, until))
        versions = [[period, belief] for period, held in beliefs.items() for belief in held]
    for _ in range(chance.choice([0, 0, 1, 1, 2, 6])):
        version, change = chance.choice(versions), chance.random()
        if change < 0.2 and len(versions) > 1:
            versions.remove(version)
        elif change < 0.3:
            versions.append(list(version))
        else:
            axis, time = chance.randrange(axes), chance.randrange(LAST)
            start, end = version[axis]
            version[axis] = (time, end) if chance.random() < 0.5 else (start, time)
    chance.shuffle(versions)
    return versions


def faults(versions):
    found = {INVERTED for version in versions for start, end in version if end < start}
    moments = sorted({time for version in versions for period in version for time in period})
    for now in moments:
        believed = [valid for valid, *rest in versions if all(a <= now < b for a, b in rest)]
        counts = "".join(str(min(2, sum(a <= at < b for a, b in believed))) for at in moments)
        found |= {OVERLAP} if "2" in counts else set()
        found |= {GAP} if "0" in counts.strip("0") and INVERTED not in found else set()
    return found


def statements(name, versions, properties, literal):
    for n, version in enumerate(versions):
        yield f":{name}-{n} :of :{name} ."
        for axis, (names, period) in enumerate(zip(properties, version, strict=True)):
            for side, (each, time) in enumerate(zip(names, period, strict=True)):
                if time not in (FIRST, LAST):
                    yield f":{name}-{n} {each} {literal(time, (n, axis, side))} ."


def by_thing(findings):
    found = defaultdict(set)
    for finding in findings:
        found[finding.focus.value.split("/")[-1].split("-")[0]].add(finding.rule.id)
    return found


VALID, TRANSACTION = (":from", ":until"), (":entered", ":withdrawn")
KINDS = {"valid": [VALID], "transaction": [TRANSACTION], "both": [VALID, TRANSACTION]}


@pytest.mark.parametrize("kind", KINDS)
def test_each_history_has_the_faults_of_the_plain_calculation(kind, tmp_path):
    chance = random.Random(kind)

    def literal(time, _):
        hours = chance.randint(-12, 12)
        local = datetime(2024, 2, 25) + timedelta(days=time, hours=hours)
        spellings = [f'"{local.isoformat()}{hours:+03}:00"^^xsd:dateTime']
        return chance.choice(spellings + [f'"{local.date()}Z"^^xsd:date'] * (hours >= 0))

    histories = {f"h{n}": history(chance, len(KINDS[kind])) for n in range(HISTORIES)}
    lines = (s for name, h in histories.items() for s in statements(name, h, KINDS[kind], literal))
    result = judged(tmp_path, "\n".join(lines))
    expected = {name: found for name, each in histories.items() if (found := faults(each))}
    assert by_thing(result.findings) == expected
    assert set().union(*expected.values()) == {OVERLAP, GAP, INVERTED}
    assert 0.2 < len(expected) / HISTORIES < 0.8
    undecided = by_thing(finding for entry in result.not_checked for finding in entry.shown)
    assert all(INVERTED in expected[name] for name in undecided)


def test_with_zoneless_times_a_verdict_holds_in_every_zone(tmp_path):
    chance, lines, expected = random.Random(0), [], {}
    for n in range(HISTORIES // 3):
        properties = chance.choice(list(KINDS.values()))
        versions, local = history(chance, len(properties)), set()
        share = chance.choice([0.05, 0.3, 1])

        def literal(time, place, local=local, share=share):
            local.update([place] * (chance.random() < share))
            stamp = (datetime(2024, 1, 1) + timedelta(hours=8 * time)).isoformat()
            return f'"{stamp}{"" if place in local else "Z"}"^^xsd:dateTime'

        def hours(time, place, zone, local=local):
            return {FIRST: -999, LAST: 999}.get(time, 8 * time + zone * (place in local))

        lines += statements(f"h{n}", versions, properties, literal)
        faulty = {
            bool(
                faults(
                    [
                        [
                            [hours(t, (v, a, s), zone) for s, t in enumerate(p)]
                            for a, p in enumerate(ps)
                        ]
                        for v, ps in enumerate(versions)
                    ]
                )
            )
            for zone in (-14, -8, -4, 0, 4, 8, 14)
        }
        expected[f"h{n}"] = (
            "undecided" if len(faulty) > 1 else "invalid" if any(faulty) else "valid"
        )
    result = judged(tmp_path, "\n".join(lines))
    doubted = by_thing(finding for entry in result.not_checked for finding in entry.shown)
    found = dict.fromkeys(expected, "valid") | dict.fromkeys(doubted, "undecided")
    assert found | dict.fromkeys(by_thing(result.findings), "invalid") == expected
    assert len(set(expected.values())) == 3
