"""The assertion helper, the pre-commit hook, and what a plain `validate` loads."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from semantica_conformance.testing import assert_valid
from tests.reports.support import CYCLE, SOUND, command, turtle
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("project")

DATA = Path("data.ttl")


def test_the_assertion_passes_on_valid_data_and_takes_options():
    assert assert_valid(turtle(DATA, SOUND)).valid
    assert assert_valid(turtle(DATA, CYCLE), ignore=["c42"]).results[0].ignored


@pytest.mark.parametrize(
    ("statements", "report"),
    [(CYCLE, ":a prov:wasDerivedFrom :b"), ("", "inconclusive"), ("not Turtle", "error")],
)
def test_the_assertion_fails_with_the_report(statements, report):
    with pytest.raises(AssertionError, match=report):
        assert_valid(turtle(DATA, statements))


def test_the_hook_runs_the_command_on_rdf_files():
    hook = dict(re.findall(r"^\W+(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text(), re.M))
    names = ["a.ttl", "B.TRIG", "c.nq.gz", "d.provn", "package.json", "pom.xml", "e.ttl.py"]
    assert [name for name in names if re.search(hook["files"], name)] == names[:4]
    program, *arguments = shlex.split(hook["entry"])
    assert program == "semantica-conformance"
    assert command(*arguments, turtle(DATA, CYCLE)).exit_code == 1


@pytest.mark.parametrize("status", [0, 1, 3])
def test_the_gitlab_recipe_exits_as_the_validation_does(status):
    recipe = (ROOT / "docs" / "ci.md").read_text("utf-8").partition("  script:\n")[2]
    _install, *steps = re.findall(r"^    - (.*)", recipe.partition("```")[0], re.M)
    stand_in = f"semantica-conformance() {{ echo $4; return {status}; }}"
    done = subprocess.run(["bash", "-ec", "\n".join([stand_in, *steps])], capture_output=True)
    assert (done.returncode, len(done.stdout.split())) == (status, 3 if status else 1)


def test_a_plain_validation_loads_nothing_that_only_other_reports_need():
    turtle(DATA, SOUND)
    arguments = ["-X", "importtime", "-m", "semantica_conformance", "validate", DATA]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "semantica_conformance.policy.judging" in loaded
    assert not loaded & {"jinja2", "tomllib", "semantica_conformance.policy.baselines"}
