"""Puts coverage into words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.results.coverage import Coverage
from semantica_conformance.results.findings import SourceResult, ValidationResult
from semantica_conformance.text import plural

_MOST_NAMED = 3


def coverage_line(coverage: Coverage, prefixes: Mapping[str, str]) -> str:
    """Such as "20 of 24 statements; the rest use rdfs (3), dcterms (1); graphs: 2 as bundles"."""
    names = {iri: prefix for prefix, iri in (*PREFIXES.items(), *prefixes.items())}
    others = [
        f"{names.get(iri) or iri} ({count:,})" for iri, count in coverage.vocabularies.items()
    ]
    total = plural(coverage.statements, "statement")
    parts = {
        "": f"{coverage.judged:,} of {total}" if others else total,
        "the rest use ": few(others),
        "graphs: ": ", ".join(f"{count:,} {way}" for way, count in coverage.graphs.items()),
        "imports: ": few(coverage.imports),
        "left out: ": few(list(dict.fromkeys(entry.what for entry in coverage.left_out))),
    }
    return "; ".join(label + text for label, text in parts.items() if text)


def checked_line(result: SourceResult) -> str:
    if not (result.coverage and result.coverage.statements):
        return ""
    merged = f"{plural(len(result.merged), 'source')} as one, " if result.merged else ""
    return f"checked {merged}{coverage_line(result.coverage, result.prefixes)}"


def scope_lines(result: ValidationResult) -> Iterator[str]:
    """What holds for the call as a whole."""
    if sum(one.coverage is not None for one in result.results) > 1:
        yield "Each was judged alone. Add --merge to find faults that span them."
    if result.passed_over:
        yield f"Not read: {passed_over_line(result.passed_over)}"


def passed_over_line(files: Mapping[str, str]) -> str:
    counts = Counter(
        "excluded" if why.endswith("excluded") else "skipped" for why in files.values()
    )
    tally = ", ".join(f"{plural(count, 'file')} {way}" for way, count in sorted(counts.items()))
    return f"{tally} ({few(list(files))})"


def few(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
