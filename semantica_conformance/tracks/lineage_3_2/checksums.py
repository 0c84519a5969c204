"""Has SPARQL recompute each checksum from the stored fields, by the recipe in the evidence."""

from pyoxigraph import Literal

from semantica_conformance.engines.base import Engine
from semantica_conformance.evidence.recorder import shown
from semantica_conformance.evidence.runs import Run
from semantica_conformance.rdf.terms import Row
from semantica_conformance.tracks.model import Reading
from semantica_conformance.tracks.queries import ask, number


def checksum_integrity(source: Engine, run: Run) -> Reading:
    recipe = ask(source, run, "lineage", "checksum-recipe")
    if len({row["index"] for row in recipe}) != len(recipe) or not recipe:
        return Reading(None, 0, detail="the evidence must state one checksum recipe")
    for row in ask(source, run, "lineage", "repeated-fields"):
        detail = f"{shown(row['record'])} has several values of {shown(row['field'])}"
        return Reading(None, 0, detail=detail)
    separator = Literal(shown(recipe[0]["separator"]))
    parameters = {
        "fields": "\n".join(f"?record {row['field']} ?f{i} ." for i, row in enumerate(recipe)),
        "message": f", {separator}, ".join(f"STR(?f{i})" for i in range(len(recipe))),
    }
    (row,) = ask(source, run, "lineage", "checksum-integrity", parameters)
    value = number(row["value"])
    broken = (
        ask(source, run, "lineage", "checksum-integrity.witness", parameters) if value != 1 else []
    )
    return Reading(value, int(number(row["n"]) or 0), witnesses=tuple(map(_witness, broken)))


def _witness(row: Row) -> str:
    record = shown(row["record"])
    if "stored" not in row:
        return f"{record} has no entry with a checksum and every hashed field"
    return f"{record} stores {shown(row['stored'])} but hashes to {shown(row['recomputed'])}"
