from pathlib import Path

import pytest

from semantica_conformance.checks.examined import Examined
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.policy.configuration import Configuration, read_configuration
from semantica_conformance.policy.judging import Judge
from semantica_conformance.results.findings import NotChecked, Policy, Severity, Verdict
from semantica_conformance.validation import validate
from tests.reports.support import CLASH, CYCLE, ERROR, MISSPELT, SOUND, WARNING, command, turtle

pytestmark = pytest.mark.usefixtures("project")

DATA, PYPROJECT = Path("data.ttl"), Path("pyproject.toml")
HEADING = "[tool.semantica-conformance]\n"


def configure(settings, path=PYPROJECT):
    path.write_text(HEADING + settings, "utf-8")
    return path


def status(*arguments):
    return command("validate", *arguments).exit_code


def test_an_ignored_rule_still_runs_but_does_not_count():
    [result] = validate(turtle(DATA, CYCLE), ignore="c42").results
    assert (result.verdict, result.strict_verdict) == (Verdict.VALID, Verdict.INVALID)
    assert (result.findings, len(result.ignored)) == ((), 1)
    assert not validate(turtle(DATA, CYCLE, CLASH), ignore=["c42"])


def test_severities_go_down_and_up():
    lowered = {"severity": {"c42": "warning"}}
    [result] = validate(turtle(DATA, CYCLE), **lowered).results
    assert (result.verdict, len(result.downgraded)) == (Verdict.VALID, 1)
    assert not validate(DATA, fail_on="warning", **lowered)
    assert validate(turtle(DATA, SOUND, MISSPELT))
    assert not validate(DATA, severity={"undefined-term": "error"})


@pytest.mark.parametrize(
    ("rule", "policy", "verdict", "strict"),
    [
        (ERROR, Policy(), "inconclusive", "inconclusive"),
        (ERROR, Policy(ignore=("c42",)), "valid", "inconclusive"),
        (ERROR, Policy(severity={"c42": Severity.WARNING}), "valid", "inconclusive"),
        (WARNING, Policy(severity={"odd": Severity.ERROR}), "inconclusive", "valid"),
    ],
)
def test_an_undecided_rule_counts_at_the_severity_it_is_given(rule, policy, verdict, strict):
    found = Examined([], [rule], [NotChecked(rule, "cut short")])
    result = Judge(policy, None).result("s", found, {}, None, EmbeddedSource())
    assert (result.verdict, result.strict_verdict) == (verdict, strict)


def test_the_command_finds_the_configuration_and_the_function_does_not(project, monkeypatch):
    configure('ignore = ["c42"]')
    turtle(Path("deep/er/data.ttl"), CYCLE)
    Path("deep/pyproject.toml").write_text('[project]\nname = "inner"')
    monkeypatch.chdir("deep/er")
    assert (status(DATA), status(DATA, "--no-config")) == (0, 1)
    assert not validate(DATA)
    assert validate(DATA, config=project / PYPROJECT)


def test_the_search_stops_at_the_repository(project):
    configure('ignore = ["c42"]', project.parent / PYPROJECT)
    assert status(turtle(DATA, CYCLE)) == 1
    assert status(DATA, "--config", project.parent / PYPROJECT) == 0


def test_options_add_to_lists_and_replace_single_values():
    configure('ignore = ["c42"]\nfail-on = "warning"')
    turtle(DATA, CYCLE, CLASH, MISSPELT)
    assert status(DATA, "--ignore", "c55") == 1
    assert status(DATA, "--ignore", "c55", "--fail-on", "error") == 0


def test_paths_are_relative_to_the_file_and_own_rules_can_be_named(monkeypatch):
    shape = ":S sh:targetNode :fine ; sh:property [ sh:path :name ; sh:minCount 1 ] ."
    turtle(Path("checks/shapes.ttl"), shape)
    turtle(Path("data/data.ttl"), SOUND, CYCLE)
    Path("checks/any.rq").write_text("SELECT ?s WHERE { ?s a ?kind }")
    settings = 'shapes = ["checks/shapes.ttl"]\nqueries = ["checks"]\nbaseline = "old.json"\n'
    configure(settings + 'ignore = [":S/:name/minCount", "any"]')
    monkeypatch.chdir("data")
    assert command("validate", DATA, "--update-baseline").stderr == ""
    report = command("validate", DATA).stdout
    assert "2 ignored, 1 baselined" in report
    assert Path("../old.json").exists()


def test_contexts_are_supplied_from_the_configuration():
    url = "https://example.org/context"
    Path("context.jsonld").write_text('{"@context": {"prov": "http://www.w3.org/ns/prov#"}}')
    Path("data.jsonld").write_text(f'{{"@context": "{url}", "@type": "prov:Entity"}}')
    assert status("data.jsonld") == 2
    configure(f'contexts = {{ "{url}" = "context.jsonld" }}')
    assert status("data.jsonld") == 0


CLEAN = HEADING + 'ignore = ["c42"]\nseverity = { c55 = "warning" }\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.rstrip().encode(),
        ("# données\n" + CLEAN.replace('"', "'").replace(" = ", "\t=")).encode(),
        CLEAN.replace('["c42"]', '"c42"').replace("warning", "Warning").encode(),
        CLEAN.replace("severity = { ", HEADING[:-2] + ".severity]\n").replace(" }", "").encode(),
    ],
)
def test_files_as_people_save_them_mean_the_same(saved):
    PYPROJECT.write_bytes(saved)
    expected = Configuration(PYPROJECT, ("c42",), {"c55": Severity.WARNING})
    assert read_configuration(PYPROJECT) == expected


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        (("# données\n" + CLEAN).encode("latin-1"), "Save it as UTF-8"),
        (CLEAN.replace('"c42"', "“c42”"), "not valid TOML: Invalid value (at line 2"),
        ("<!DOCTYPE html>", "not valid TOML"),
        (CLEAN.replace("-", "_"), "for [tool.semantica_conformance]"),
        (CLEAN.replace("tool.", "tools."), "for [tools.semantica-conformance]"),
        (CLEAN.replace("tool.", ""), "for [semantica-conformance]"),
        ("[[tool.semantica-conformance]]", "must be one table"),
        (HEADING + "ignored = []", "unknown key 'ignored'. Did you mean 'ignore'?"),
        (HEADING + 'fail_on = "warning"', "Did you mean 'fail-on'?"),
        (HEADING + "zzz = 1", "Use baseline, "),
        (HEADING + 'ignore = ["C42"]', "pyproject.toml: unknown rule 'C42'. Did you mean 'c42'?"),
        (HEADING + 'severity.interval-invertd = "warning"', "Did you mean 'interval-inverted'?"),
        (HEADING + 'ignore = ["qqq"]', "`rules` lists"),
        (HEADING + "ignore = [42]", "ignore must be a list of names in quotes"),
        (HEADING + 'severity.c42 = "off"', "severity of c42 must be 'error' or 'warning'"),
        (HEADING + 'severity = "warning"', "severity must be a table"),
        (HEADING + "baseline = true", "baseline must be the path"),
        (HEADING + "fail-on = false", "fail-on must be"),
        (HEADING + 'contexts = ["a"]', "contexts must be a table"),
        (HEADING + 'shapes = ["absent.ttl"]', "absent.ttl"),
    ],
)
def test_a_wrong_configuration_is_an_error_that_names_the_cause(saved, message):
    PYPROJECT.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    outcome = command("validate", turtle(DATA, SOUND))
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_a_named_configuration_must_exist_and_have_the_table():
    PYPROJECT.write_text("[tool.semantica]\n[tool.ruff]\n")
    assert status(turtle(DATA, SOUND)) == 0
    with pytest.raises(ConformanceError, match="has no"):
        validate(DATA, config=PYPROJECT)
    with pytest.raises(ConformanceError, match=r"cannot read absent\.toml"):
        validate(DATA, config="absent.toml")
