"""Turns results into reports: one module per kind of result and format, each with a `render`."""

from importlib import import_module
from typing import TYPE_CHECKING

from semantica_conformance.arguments import checked, require_type
from semantica_conformance.errors import ConformanceError
from semantica_conformance.results.findings import ValidationResult

if TYPE_CHECKING:
    from semantica_conformance.results.scorecards import Scorecard

FORMATS = ("text", "json", "turtle", "junit", "html")
FORMATS_OF_FINDINGS = (*FORMATS, "sarif", "github")


@checked
def render(
    result: "ValidationResult | Scorecard", report_format: str = "text", *, colour: bool = False
) -> str:
    """The report of a result. `colour` adds terminal colours to the text format."""
    kind = "findings" if isinstance(result, ValidationResult) else "scorecard"
    if kind == "scorecard":
        from semantica_conformance.results.scorecards import Scorecard

        require_type("result", result, ValidationResult | Scorecard)
    if report_format not in (formats := FORMATS_OF_FINDINGS if kind == "findings" else FORMATS):
        raise ConformanceError(f"unknown format '{report_format}': use {', '.join(formats)}")
    module = import_module(f"{__name__}.{kind}_{report_format}")
    report: str = (
        module.render(result, colour=colour) if report_format == "text" else module.render(result)
    )
    return report
