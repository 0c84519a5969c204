"""The real Graphiti gets what docs/scorecard.md says, on a part of each workload."""

from semantica_conformance import gauntlet, run
from tests.gauntlet.support import outcomes
from tests.support import needs_extra

pytestmark = needs_extra("graphiti_core")


def test_the_gauntlet():
    expected = {"future-dated": "passed", "fact-update": "failed"}
    card = gauntlet("graphiti", only=list(expected))
    assert (card.version, outcomes(card)) == ("0.31.2", expected)


def test_its_date_filter_drops_expired_facts_but_finds_no_others_in_their_place(tmp_path):
    card = run("2.1", subject="graphiti", sample=5, only="precision", data_dir=tmp_path)
    precision = card.find("precision-at-5", "synthetic-facts")
    assert precision.outcome == "failed"
    assert precision.value > 0
