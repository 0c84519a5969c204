"""In CI, no test stays skipped for something that CI should have.

.ci/run tests twice. The first pass has no extras, and lists in $TESTS_THAT_RAN what it ran. The
second has them all, sets $WITH_EXTRAS, and runs only the rest.
"""

import os
import re
from pathlib import Path

import pytest

LACKS_AN_EXTRA = re.compile(r"\bextra\b|could not import")
LACKS_A_PROGRAM_OR_CORPUS = re.compile(r"not installed|install-servers|\.\./shared")


def _ledger():
    return Path(name) if (name := os.environ.get("TESTS_THAT_RAN")) else None


def _has_extras():
    return os.environ.get("WITH_EXTRAS") == "true"


@pytest.hookimpl(tryfirst=True)  # before xdist adds its groups to the ids
def pytest_collection_modifyitems(config, items):
    for item in items:
        item.user_properties.append(("id", item.nodeid))
    if _has_extras() and _ledger():
        ran = set(_ledger().read_text("utf-8").splitlines())
        config.hook.pytest_deselected(items=[item for item in items if _id(item) in ran])
        items[:] = [item for item in items if _id(item) not in ran]


def _id(item):
    return dict(item.user_properties)["id"]


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item, call):
    report = _strictly((yield))
    has_run = report.passed and call.when == "call"
    if (has_run or hasattr(report, "wasxfail")) and _ledger() and not _has_extras():
        with _ledger().open("a", encoding="utf-8") as ledger:
            ledger.write(f"{_id(item)}\n")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _strictly((yield))


def _strictly(report):
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if (
            _has_extras()
            if LACKS_AN_EXTRA.search(reason)
            else LACKS_A_PROGRAM_OR_CORPUS.search(reason)
        ):
            report.outcome, report.longrepr = "failed", f"CI must run this test. {reason}"
    return report
