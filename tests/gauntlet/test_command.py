"""The command and its report: signatures, formats, wrong usage, and faults of the machine."""

import hashlib
import json
import os
import resource
import shlex
import shutil
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from semantica_conformance.cli import main
from semantica_conformance.errors import MissingExtra
from semantica_conformance.harness.gauntlet import gauntlet
from semantica_conformance.subjects import mariadb, perseus_vault
from semantica_conformance.subjects.reference.gauntlet import Table
from tests.gauntlet.support import BENCHMARK, EXAMPLE, require_mariadb
from tests.support import needs_shared, run_command

MUTANT = "semantica_conformance.subjects.mutants.gauntlet:"


def invoke(*arguments):
    return CliRunner().invoke(main, ["gauntlet", *map(str, arguments)], catch_exceptions=False)


def report_of(tmp_path, *arguments, **options):
    gauntlet(*arguments, out=tmp_path / "report.json", **options)
    return json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))


@needs_shared
@pytest.mark.parametrize(
    "subject", ["reference", pytest.param("mariadb", marks=pytest.mark.xdist_group("servers"))]
)
@pytest.mark.parametrize(("prefix", "checks"), [("", 20), ("gauntlet_", 13)])
def test_the_published_reports_are_reproduced(tmp_path, subject, prefix, checks):
    if subject == "mariadb":
        require_mariadb()
    published = json.loads((BENCHMARK / f"{prefix}report.json").read_text(encoding="utf-8"))
    report = report_of(tmp_path, subject, dataset=BENCHMARK / f"{prefix}dataset.json")
    assert report["checks_passed"] == checks
    # The committed report.json has the benchmark's name from before its project was renamed.
    different = {key for key in published if report[key] != published[key]}
    assert different <= {"binary", "platform", *([] if prefix else ["benchmark"])}


def test_the_bound_signature_binds_the_dataset_and_the_subject(tmp_path):
    edited = tmp_path / "edited.json"
    edited.write_bytes(EXAMPLE.read_bytes().replace(b"-90", b"-80"))
    reports = [
        report_of(tmp_path, dataset=EXAMPLE),
        report_of(tmp_path, dataset=edited),
        report_of(tmp_path, f"{MUTANT}ClosedEnds", dataset=EXAMPLE),
    ]
    assert len({report["signature_sha256"] for report in reports}) == 1
    assert len({report["bound_signature_sha256"] for report in reports}) == 3
    names = "report_version", "signature_sha256", "dataset_sha256", "subject"
    signed = json.dumps({name: reports[0][name] for name in names}, sort_keys=True)
    assert hashlib.sha256(signed.encode()).hexdigest() == reports[0]["bound_signature_sha256"]


def test_a_full_score_names_the_scenarios_that_were_left_out(tmp_path):
    report = report_of(tmp_path, "tests.gauntlet.stores:ValidTimeOnly", level="benchmark")
    assert report["accuracy"] == 1
    assert report["inapplicable"] == ["fact-update", "belief-against-truth"]


def test_a_failure_exits_1_with_its_report_evidence_and_junit(tmp_path):
    report, evidence = tmp_path / "new/report.json", tmp_path / "evidence.trig"
    done = invoke(
        *("--subject", f"{MUTANT}SupersededRecall", "--level", "benchmark", "--gap-ms", 5),
        *("--out", report, "--evidence", evidence, "--format", "junit"),
    )
    assert done.exit_code == 1
    failure, _level = ElementTree.fromstring(done.stdout).iter("failure")
    assert "superseded-recall" in failure.text
    assert json.loads(report.read_text())["by_level"] == {"benchmark": {"pass": 6, "total": 7}}
    assert json.loads(report.read_text())["levels"] == {"benchmark": False}
    again = CliRunner().invoke(main, ["gate", str(evidence), "--format", "html"])
    assert again.exit_code == 1
    assert "<svg" in again.stdout


def test_the_checks_of_a_subject_that_dies_count_as_missed(tmp_path):
    dataset = tmp_path / "updates.json"
    fields = {"category": "c", "key": "k", "probe": "is", "v1_token": "old", "v2_token": "new"}
    dataset.write_text(json.dumps({"name": "n", "updates": [{**fields, "v1": "old", "v2": "new"}]}))
    report = report_of(tmp_path, "tests.gauntlet.stores:Exits", dataset=dataset)
    assert (report["checks_passed"], report["checks_total"]) == (0, 5)


def test_a_dataset_that_needs_what_the_store_lacks_is_no_pass():
    done = invoke("--subject", "tests.gauntlet.stores:ValidTimeOnly", "--dataset", EXAMPLE)
    assert done.exit_code == 3
    assert "does not support as_of, bitemporal" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--dataset data.json --out data.json", "given twice"),
        ("--dataset data.json --output ./data.json", "given twice"),
        ("--bin data.json --evidence data.json", "given twice"),
        ("--out a.json --output a.json", "given twice"),
        ("--out data.json/report.json", "cannot write"),
        ("--dataset data.json --level benchmark", "a dataset has none"),
        ("--only remaindr", "remainder"),
        ("--only remainder --level benchmark", "--only"),
        ("--dataset data.json --baseline data.json --update-baseline", "data.json"),
        ("--histories -1", "from 0 to 10,000"),
        ("--gap-ms -1", "from 0 to 600,000"),
        ("--timeout nan", "more than 0"),
        ("--subject reference --bin data.json", "only perseus-vault and mariadb take a binary"),
        ("--bin absent", "with --bin or in PERSEUS_VAULT_BIN"),
        ("--subject mariadb --bin data.json", "with --bin or in MARIADB_BIN"),
        (f"--bin {shutil.which('false')}", "does not answer --version"),
        ("--subject postgres", "unknown subject"),
    ],
)
def test_wrong_usage_exits_2_and_loses_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE, "data.json")
    environment = dict(os.environ)
    done = invoke(*arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [EXAMPLE.read_bytes()]
    assert os.environ == environment


@pytest.mark.parametrize(
    ("package", "module", "extra"),
    [(mariadb, "pymysql", "mariadb"), (perseus_vault, "mcp", "perseus-vault")],
)
def test_a_missing_extra_names_its_command(monkeypatch, package, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtra, match=rf'pip install "\.\[{extra}\]"'):
        gauntlet(extra)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
@pytest.mark.parametrize("option", ["--out", "--evidence"])
def test_a_full_disk_exits_2(option):
    done = invoke("--dataset", EXAMPLE, option, "/dev/full")
    assert done.exit_code == 2
    assert "No space left" in done.stderr


def test_a_disk_that_fills_during_the_run_keeps_the_old_report_and_is_no_pass(tmp_path):
    report = tmp_path / "report.json"
    report.write_text("the old report")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    done = run_command("gauntlet", "--dataset", EXAMPLE, "--out", report, preexec_fn=limit_files)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the old report"]


def test_a_right_store_passes_a_check_for_text_that_json_escapes(tmp_path):
    text = 'say "hi" in C:\\temp'
    scenario = {
        **{"id": "quoted", "category": "c", "key": "k"},
        "writes": [{"body": {"note": text}, "valid_from_days": -5}],
        "checks": [{"axis": "valid_at", "at_days": -1, "expect_body_contains": text}],
    }
    (tmp_path / "data.json").write_text(json.dumps({"name": "n", "scenarios": [scenario]}))
    [result] = report_of(tmp_path, dataset=tmp_path / "data.json")["results"]
    assert (result["check"], result["ok"]) == (f"valid_at[-1] -> {text}", True)


@pytest.mark.parametrize(
    ("arguments", "part"),
    [
        (["--only", "random-histories", "--seed", 7, "--histories", 9], "random-histories/"),
        (["--only", "remainder", "--gap-ms", 2], "remainder/1"),
        (["--dataset", EXAMPLE], "relief-keeper"),
    ],
)
def test_a_failure_gives_the_command_that_repeats_it(arguments, part):
    def failure(*words):
        done = invoke(*words, "--format", "json")
        assert done.exit_code == 1
        [result] = json.loads(done.stdout)["gates"]
        return result

    first = failure("--subject", f"{MUTANT}NoRemainder", *arguments)
    assert f"--only {part}" in first["repeat"]
    assert failure(*shlex.split(first["repeat"])[2:])["witness"][0] == first["witness"][0]


def test_a_baseline_accepts_known_failures_and_no_others(tmp_path):
    options = "--level", "benchmark", "--baseline", tmp_path / "known.json", "--subject"
    assert invoke(*options, f"{MUTANT}SupersededRecall", "--update-baseline").exit_code == 0
    assert invoke(*options, f"{MUTANT}SupersededRecall").exit_code == 0
    assert invoke(*options, f"{MUTANT}ArrivalOrder").exit_code == 1


class IgnoresDeletes(Table):
    def delete(self, key, at):
        pass


class ErasesThePast(Table):
    def delete(self, key, at):
        self.store.clear()


class DeclinesDeletes(Table):
    traits = replace(Table.traits, unsupported=frozenset({"delete", "delete_portion"}))


def test_a_baseline_hides_neither_another_fault_nor_a_decline(tmp_path):
    options = {"only": ["delete", "fact-update"], "baseline": tmp_path / "known.json"}
    assert gauntlet(IgnoresDeletes, update_baseline=True, **options)
    [regression] = gauntlet(ErasesThePast, **options).changes.regressions
    assert "now also" in regression
    assert "now declined" in gauntlet(DeclinesDeletes, **options).find("delete").detail
