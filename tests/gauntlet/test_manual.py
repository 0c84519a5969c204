"""The scenarios in docs/gauntlet.md are those that are run, and the reference passes them all."""

import re

from tests.gauntlet.support import scorecard
from tests.support import ROOT


def test_the_reference_holds_each_level_with_the_stated_probes():
    manual = (ROOT / "docs/gauntlet.md").read_text(encoding="utf-8")
    card = scorecard("reference", histories=None)
    levels = {each.dataset: each.detail for each in card.gates if each.gate == "level"}
    assert levels == dict.fromkeys(re.findall(r"\*\*Level `(.+)`\*\*", manual), "holds")
    probes = {each.gate: f"{each.n:,}" for each in card.gates if each.gate != "level"}
    assert probes == dict(re.findall(r"(?m)^\| `([a-z-]+)` \| [^|]+ \| ([\d,]+) \|$", manual))
