"""An assertion for test suites. It needs no particular test runner."""

from typing import Any

from semantica_conformance.engines.gathering import Input
from semantica_conformance.reports import render
from semantica_conformance.results.findings import ValidationResult
from semantica_conformance.validation import validate


def assert_valid(*sources: Input, **options: Any) -> ValidationResult:
    """Call `validate`, and fail with its report unless every source is valid.

    An inconclusive or unreadable source fails too.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    result = validate(*sources, **options)
    if not result.valid:
        raise AssertionError(render(result).rstrip())
    return result
