"""A validation as the workflow commands that make GitHub Actions annotate a pull request."""

from collections.abc import Iterator

from semantica_conformance.rdf.naming import Namer
from semantica_conformance.reports.annotations import Repository, explanation, remarks
from semantica_conformance.reports.disclosure import policy_lines
from semantica_conformance.reports.excerpts import excerpt
from semantica_conformance.results.findings import Finding, SourceResult, ValidationResult, count_of
from semantica_conformance.text import plural, printable

_MOST_FINDINGS = 500
_IN_MESSAGES = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})


def render(result: ValidationResult) -> str:
    repository = Repository()
    lines = [line for one in result.results for line in _remarks(one, repository)]
    found = [(finding, one) for one in result.results for finding in one.findings]
    found.sort(key=lambda pair: not result.policy.fails(pair[0]))
    for finding, one in found[:_MOST_FINDINGS]:
        level = "error" if result.policy.fails(finding) else "warning"
        lines.append(_annotation(level, finding, one, repository))
    if (more := (size := count_of(result.findings)) - _MOST_FINDINGS) > 0:
        how = f"{'--all-findings ' * (size > len(found))}--format json lists all"
        lines.append(_command("notice", f"{plural(more, 'more finding')}: {how}"))
    if policy := policy_lines(result.policy):
        lines.append(_command("notice", "\n".join(policy), title="policy"))
    # No text of the user's may stand outside a command, where it could be taken for one.
    aside = "" if result.strict_verdict is result.verdict else " under the policy"
    lines.append(f"{plural(len(result.results), 'source')}: {result.verdict}{aside}")
    return "\n".join(lines) + "\n"


def _remarks(result: SourceResult, repository: Repository) -> Iterator[str]:
    file = repository.path(result.source)
    for level, title, text, line, column in remarks(result):
        command = "notice" if level == "note" else level
        yield _command(
            command, text, file=file, line=file and line, col=file and column, title=title
        )


def _annotation(level: str, finding: Finding, result: SourceResult, repository: Repository) -> str:
    namer, rule = Namer(result.prefixes), finding.rule
    at = finding.locations[0] if finding.locations else None
    place: dict[str, object] = {"file": repository.path(at.file if at else result.source)}
    text = explanation(finding, namer)
    if not place["file"]:
        text = f"{at or result.source}: {text}"
    elif at and at.end_line > at.line:  # GitHub takes columns only within one line
        place |= {"line": at.line, "endLine": at.end_line}
    elif at:
        place |= {"line": at.line, "col": at.column, "endColumn": at.end_column}
    shown = excerpt(finding, namer) if at else ()
    title = f"{rule.id} ({rule.name})"
    return _command(level, "\n".join(filter(None, [text, *shown, rule.link])), **place, title=title)


def _command(name: str, message: str, **properties: object) -> str:
    stated = ",".join(
        f"{key}={printable(str(value)).translate(_IN_PROPERTIES)}"
        for key, value in properties.items()
        if value
    )
    return f"::{f'{name} {stated}'.rstrip()}::{printable(message).translate(_IN_MESSAGES)}"
