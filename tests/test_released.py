"""All that release 0.1.0 stored opens, and gives the verdicts that it gave then."""

import json
import shutil
import tarfile

import pytest

from semantica_conformance import gate, render, validate, verify
from tests.support import SHARED, needs_shared

pytestmark = needs_shared


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    folder = tmp_path / "released"
    shutil.copytree(SHARED / "released" / "466561d", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    monkeypatch.chdir(folder)
    return folder


def findings_of(report):
    return [(f["rule"], f["focus"], f["witness"]) for f in report["results"][0]["findings"]]


def test_the_certificate_verifies_against_its_data_alone():
    assert verify("certificate.ttl", "audit-trail.ttl")
    assert verify("certificate.ttl", "broken-trail.ttl").agreement == "mismatch"


def test_the_baseline_accepts_its_findings():
    [result] = validate("broken-trail.ttl", baseline="baseline.json").results
    assert (result.verdict, len(result.baselined), result.fixed) == ("valid", 2, 0)


def test_the_store_and_the_file_give_the_stored_report(released):
    with tarfile.open("store.tar.gz") as archive:
        archive.extractall(filter="data")
    stored = json.loads((released / "report.json").read_text())
    for result in (validate("broken-trail.ttl"), validate(store="store"), validate(store="store")):
        report = json.loads(render(result, "json"))
        assert findings_of(report) == findings_of(stored)
        assert all(report[key] == stored[key] for key in ("format", "verdict", "policy"))
        assert stored["results"][0].keys() <= report["results"][0].keys()


@pytest.mark.parametrize("name", ["2.1", "2.2", "3.2", "3.3", "gauntlet"])
def test_evidence_passes_with_the_stored_values(released, name):
    scorecard = gate(f"evidence/{name}.trig.gz")
    assert scorecard
    now = {(g.track, g.gate, g.dataset, g.api): g for g in scorecard.gates}
    for stored in json.loads((released / "scorecard.json").read_text())["gates"]:
        if stored["track"] == name and stored["outcome"] == "passed":
            found = now[stored["track"], stored["gate"], stored["dataset"], stored["api"]]
            assert (found.outcome, found.value) == ("passed", pytest.approx(stored["value"]))


def test_a_producers_own_evidence_passes():
    assert gate("own-evidence.ttl")
