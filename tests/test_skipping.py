"""CI's two passes run each test once, and cannot pass by skipping."""

import os
import subprocess
import sys

from tests.support import ROOT

TESTS = """
import os, pytest
from tests.support import needs_extra

def test_plain(): pass

@pytest.mark.xfail(strict=True)
def test_known(): assert False

def test_inapplicable(): pytest.skip("this store cannot hold it")

@pytest.mark.skipif("HAS" not in os.environ, reason="needs the 'big' extra")
def test_extra(): pass

@needs_extra("never_installed")
def test_absent_extra(): pass

@pytest.mark.skipif(True, reason="the public corpora are not in ../shared")
def test_corpus(): pass

def test_server(): pytest.skip("Fuseki is not installed: see .ci/install-servers")
"""


def outcomes(folder, **variables):
    command = [sys.executable, "-m", "pytest", "-p", "tests.skipping", "-v", "--tb=no"]
    own = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    inherited = {k: v for k, v in os.environ.items() if k not in ("CI", "WITH_EXTRAS")}
    environment = inherited | own | {"TESTS_THAT_RAN": str(folder / "ran")} | variables
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    lines = (line.split() for line in run.stdout.splitlines() if line.startswith("test_it.py::"))
    return {words[0].removeprefix("test_it.py::test_"): words[1] for words in lines}


def test_what_skips_for_a_user_runs_or_fails_in_ci(tmp_path):
    (tmp_path / "test_it.py").write_text(TESTS)
    assert set(outcomes(tmp_path).values()) == {"PASSED", "XFAIL", "SKIPPED"}
    first = outcomes(tmp_path, CI="true")
    assert [name for name in first if first[name] != "SKIPPED"][:2] == ["plain", "known"]
    assert [name for name in first if first[name] in ("FAILED", "ERROR")] == ["corpus", "server"]
    assert outcomes(tmp_path, CI="true", WITH_EXTRAS="true", HAS="1") == {
        "inapplicable": "SKIPPED",
        "extra": "PASSED",
        "absent_extra": "ERROR",
        "corpus": "ERROR",
        "server": "FAILED",
    }
