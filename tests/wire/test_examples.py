"""The adapters in examples/, on the real Node.js and the real XTDB."""

import shutil
import subprocess

import pytest

from semantica_conformance import gauntlet
from tests.gauntlet.support import outcomes
from tests.servers import _CACHE
from tests.support import ROOT

pytestmark = pytest.mark.xdist_group("servers")

JARS = _CACHE / "xtdb-1.24.5"
XTDB = [
    *("java", "-XX:TieredStopAtLevel=1", "-cp", f"{JARS}/classes:{JARS}/*", "clojure.main"),
    ROOT / "examples/xtdb.clj",
]
STORE = ROOT / "examples/store.mjs"

needs_xtdb = pytest.mark.skipif(
    not (JARS / "classes").is_dir(), reason="needs XTDB: run .ci/install-servers"
)


def test_the_javascript_adapter_is_under_60_lines():
    assert len(STORE.read_text("utf-8").splitlines()) < 60


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_javascript_store_passes():
    only = ["delete-portion", "restart", "exact-values"]
    card = gauntlet(subject_command=["node", STORE], only=only)
    assert (card.subject, outcomes(card)) == ("log-store", dict.fromkeys(only, "passed"))


@needs_xtdb
def test_xtdb_passes_but_for_dates_before_1970():
    passing = ["live-recall", "remainder", "timeline-as-of", "delete", "restart"]
    card = gauntlet(subject_command=XTDB, only=[*passing, "far-dates"])
    assert (card.subject, card.version) == ("xtdb", "1.24.5")
    assert outcomes(card) == dict.fromkeys(passing, "passed") | {"far-dates": "failed"}
    assert "ClassCastException" in card.find("far-dates").detail


@needs_xtdb
def test_xtdb_has_the_fault_without_the_adapter():
    subprocess.run([*XTDB[:-1], ROOT / "examples/reproductions/xtdb/before_1970.clj"], check=True)
