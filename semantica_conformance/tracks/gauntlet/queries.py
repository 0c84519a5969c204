"""Fills in the judge's queries, which include one another as `$name`."""

import re
from functools import cache

from semantica_conformance.evidence.recorder import literal
from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.resources import bundled

_PROLOGUE = "".join(
    f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in ("prov", "rdfs", "sc", "time", "xsd")
)


def query(name: str, scenario: str, *, only: int | None = None) -> str:
    """The query over one scenario's histories, or `only` the one with that number."""
    scope = "?history sc:scenario $SCENARIO ."
    if only is not None:
        scope = f"?history sc:number {only} . {scope}"
    text = _included(f"${name}").replace("$SCOPE", scope).replace("$SCENARIO", literal(scenario))
    return _PROLOGUE + text


def _included(text: str, writes: str = "writes") -> str:
    """Within `$name(other)`, `$writes` stands for other.rq."""

    def inclusion(found: re.Match[str]) -> str:
        if found[1] == "writes":
            return _expanded(writes, "writes")
        return _expanded(found[1], found[2] or writes)

    return re.sub(r"\$([a-z-]+)(?:\(([a-z-]+)\))?", inclusion, text)


@cache
def _expanded(name: str, writes: str) -> str:
    source = bundled("queries", "gauntlet", f"{name}.rq").read_text(encoding="utf-8")
    return _included(re.sub(r"(?m)^\s*#.*\n", "", source), writes)
