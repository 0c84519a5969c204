"""Reads `[tool.semantica-conformance]` from a pyproject.toml, or from another TOML file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import read_text
from semantica_conformance.results.findings import Severity
from semantica_conformance.text import unknown_name

TABLE = "semantica-conformance"

_PYPROJECT = "pyproject.toml"
_KEYS = (
    *("baseline", "contexts", "exclude", "fail-on", "ignore", "inclusive-ends"),
    *("ontologies", "queries", "severity", "shapes"),
)


@dataclass(frozen=True)
class Configuration:
    path: Path | None = None
    ignore: tuple[str, ...] = ()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    baseline: Path | None = None
    fail_on: Severity | None = None
    shapes: tuple[Path, ...] = ()
    queries: tuple[Path, ...] = ()
    ontologies: tuple[Path, ...] = ()
    contexts: Mapping[str, Path] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    inclusive_ends: bool = False


def find_configuration() -> Path | None:
    """The nearest pyproject.toml that has the table, from here up to the repository's root."""
    here = Path.cwd()
    for height, folder in enumerate((here, *here.parents)):
        path = Path(*[".."] * height, _PYPROJECT)
        if path.is_file() and _table(path) is not None:
            return path
        if (folder / ".git").exists():
            break
    return None


def read_configuration(path: str | Path) -> Configuration:
    """Paths in the file are relative to its folder."""
    path = Path(path)
    table = _table(path)
    if table is None:
        raise ConformanceError(f"{path} has no [tool.{TABLE}] table")
    try:
        return _understood(table, path)
    except ConformanceError as error:
        raise ConformanceError(f"{path}: {error}") from error


def severity_named(name: object, of: str) -> Severity:
    if isinstance(name, str) and name.lower() in tuple(Severity):
        return Severity(name.lower())
    raise ConformanceError(f"{of} must be 'error' or 'warning', not {name!r}")


def _table(path: Path) -> dict[str, Any] | None:
    import tomllib

    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConformanceError(f"{path} is not valid TOML: {error}") from error
    tools = document.get("tool")
    tools = tools if isinstance(tools, dict) else {}
    # A table under a wrong name would otherwise be skipped without a word.
    headings = {name: f"tool.{name}" for name in tools if name != TABLE}
    headings |= {name: name for name in document}
    if isinstance(plural := document.get("tools"), dict):
        headings |= {name: f"tools.{name}" for name in plural}
    for name, heading in headings.items():
        if get_close_matches(name.lower(), [TABLE], cutoff=0.85):
            raise ConformanceError(f"{path}: write [tool.{TABLE}] for [{heading}]")
    table = tools.get(TABLE)
    if not isinstance(table, dict | None):
        raise ConformanceError(f"{path}: tool.{TABLE} must be one table, [tool.{TABLE}]")
    return table


def _understood(table: Mapping[str, Any], path: Path) -> Configuration:
    for key in table:
        if key not in _KEYS:
            raise ConformanceError(unknown_name("key", key, _KEYS, f"Use {', '.join(_KEYS)}"))
    severity, baseline = table.get("severity", {}), table.get("baseline")
    if not isinstance(severity, dict):
        raise ConformanceError('severity must be a table, such as { c42 = "warning" }')
    if not isinstance(baseline, str | None) or baseline == "":
        raise ConformanceError("baseline must be the path of a file, in quotes")
    contexts = table.get("contexts", {})
    if not isinstance(contexts, dict) or not all(isinstance(v, str) for v in contexts.values()):
        raise ConformanceError('contexts must be a table, such as { "URL" = "context.jsonld" }')
    if not isinstance(inclusive_ends := table.get("inclusive-ends", False), bool):
        raise ConformanceError("inclusive-ends must be true or false, without quotes")

    def paths(key: str) -> tuple[Path, ...]:
        return tuple(path.parent / name for name in _strings(table, key))

    return Configuration(
        path=path,
        ignore=_strings(table, "ignore"),
        severity={
            rule: severity_named(name, f"the severity of {rule}") for rule, name in severity.items()
        },
        baseline=path.parent / baseline if baseline else None,
        fail_on=severity_named(table["fail-on"], "fail-on") if "fail-on" in table else None,
        shapes=paths("shapes"),
        queries=paths("queries"),
        ontologies=paths("ontologies"),
        contexts={url: path.parent / name for url, name in contexts.items()},
        exclude=_strings(table, "exclude"),
        inclusive_ends=inclusive_ends,
    )


def _strings(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    given = table.get(key, [])
    values = given if isinstance(given, list) else [given]
    if not all(isinstance(value, str) and value for value in values):
        raise ConformanceError(f"{key} must be a list of names in quotes, not {given!r}")
    return tuple(values)
