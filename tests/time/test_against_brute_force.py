"""Verdicts on random networks are those of trying every case. NETWORKS says how many."""

import os
import random
from calendar import monthrange
from datetime import date, timedelta

from tests.time.networks import Network
from tests.validation.support import judged

NETWORKS = int(os.environ.get("NETWORKS", "200"))


def faulty(folder, graphs):
    text = "".join(f":g{n} {{ {graph} }}\n" for n, graph in enumerate(graphs))
    result = judged(folder, text, profiles=["time"], bundles=True)
    assert not result.not_checked
    return {int(finding.graph.value.rpartition("/g")[2]) for finding in result.findings}


def test_a_network_is_invalid_exactly_when_no_times_fit(tmp_path):
    networks = [Network(seed) for seed in range(NETWORKS)]
    impossible = {n for n, network in enumerate(networks) if not network.is_possible()}
    assert 0.25 < len(impossible) / NETWORKS < 0.75
    wrong = impossible ^ faulty(tmp_path, [network.text for network in networks])
    assert not wrong, (len(wrong), min((networks[n].text for n in wrong), key=len))


def test_alone_in_a_file_too(tmp_path):
    """Where a file has no relation or duration, queries take the place of the search."""
    networks = map(Network, range(NETWORKS * 5))
    words = {"a", "time:hasBeginning", "time:hasEnd", "time:inXSDDate", "time:inXSDDateTimeStamp"}
    plain = [n for n in networks if {line.split()[1] for line in n.lines} <= words]
    assert plain
    for network in plain:
        verdict = "valid" if network.is_possible() else "invalid"
        assert judged(tmp_path, network.text).verdict == verdict, network.text


def plus_months(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def test_months_are_those_of_the_calendar_even_between_undated_instants(tmp_path):
    """Two intervals that meet, and that begin at some time in a window."""
    chance, graphs, impossible = random.Random(0), [], set()
    stamp = '[ time:inXSDDateTimeStamp "{}T00:00:00Z"^^xsd:dateTimeStamp ]'.format
    for n in range(NETWORKS // 4):
        opens = date(2023, 1, 1) + timedelta(days=chance.randrange(730))
        window = [opens + timedelta(days=k) for k in range(chance.choice([1, 3, 40]))]
        one, other = chance.randint(1, 3), chance.choice([1, 2, 12])
        days = {(plus_months(plus_months(day, one), other) - day).days for day in window}
        stated = chance.randint(min(days) - 1, max(days) + 1)
        graphs.append(f"""
            :a time:hasXSDDuration "P{one}M"^^xsd:duration ; time:intervalStarts :whole .
            :b time:hasXSDDuration "P{other}M"^^xsd:duration ; time:intervalFinishes :whole .
            :whole time:hasXSDDuration "P{stated}D"^^xsd:duration ; time:hasBeginning :t .
            :a time:intervalMeets :b .
            :t time:after {stamp(opens)} ; time:before {stamp(window[-1] + timedelta(days=1))} .""")
        impossible.update([n] * (stated not in days))
    assert 0 < len(impossible) < len(graphs)
    assert faulty(tmp_path, graphs) == impossible
