"""The speed of `validate` on files, beside its peers: `python -m benchmarks.speed.files`."""

import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.speed.hard_graphs import CLOSED_CHAIN, HARD_GRAPHS, HardGraph, aliases
from benchmarks.speed.locating import locating
from benchmarks.speed.measuring import (
    SHARED,
    Command,
    bare_load,
    compare,
    generated,
    machine,
    print_costs,
    print_target,
    pyshacl,
    validate,
)
from semantica_conformance.resources import bundled

EIGHT_SHAPES = Path(__file__).with_name("eight-shapes.ttl")
_RDF_SUFFIXES = (".ttl", ".trig", ".nt", ".nq", ".jsonld", ".rdf")
_OWLRL = (
    "import sys, owlrl, rdflib; graph = rdflib.Graph(); "
    "[graph.parse(path, format='turtle') for path in sys.argv[1:]]; "
    "owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)"
)
_RUST_SHACL = (
    "import sys, shacl; "
    "sys.exit(not shacl.Shapes.from_file(sys.argv[1]).validate_file(sys.argv[2]).conforms)"
)


def million(folder: Path, runs: int) -> None:
    large, tenth = generated(1_000_000, folder), generated(100_000, folder)
    costs = compare(
        {
            "Bare Oxigraph load, 1M": (bare_load(large), 0),
            "validate, 1M": (validate(large), 0),
            "validate, 100k": (validate(tenth), 0),
        },
        runs,
    )
    print_costs(costs)
    bare, ours, small = costs.values()
    print_target("Time over the bare load", ours.seconds / bare.seconds, 1.3)
    print_target("Memory over the bare load", ours.megabytes / bare.megabytes, 1)
    print_target("Time over a tenth of the size", ours.seconds / small.seconds, 12)


def engines(folder: Path, runs: int) -> None:
    """Where `--engine auto` should turn to DuckDB."""
    commands = {
        f"{engine}, {size:,}": (validate(generated(size, folder), "--engine", engine), 0)
        for size in (10_000, 25_000, 50_000, 100_000)
        for engine in ("oxigraph", "duckdb")
    }
    print_costs(compare(commands, runs))


def shapes(folder: Path, runs: int) -> None:
    if not find_spec("shacl"):
        print("Not run: it needs the Rust package. Install it with: pip install shacl")
        return
    data = generated(1_000_000, folder)
    commands: dict[str, tuple[Command, int]] = {
        "validate": (validate(data, "--profile", "none", "--shapes", EIGHT_SHAPES), 0),
        "Rust `shacl`": ([sys.executable, "-c", _RUST_SHACL, EIGHT_SHAPES, data], 0),
    }
    print_costs(costs := compare(commands, runs))
    ours, theirs = costs.values()
    print_target("The eight shapes, over the Rust package", ours.seconds / theirs.seconds, 1)


def large(folder: Path, runs: int) -> None:
    commands = {
        "Bare Oxigraph load, 1M": (bare_load(generated(10**6, folder)), 0),
        "validate, 10M": (validate(generated(10**7, folder)), 0),
    }
    print_costs(costs := compare(commands, runs))
    bare, ours = costs.values()
    print_target("Time at 10M, in bare loads of 1M", ours.seconds / bare.seconds, 13)
    print_target("Gigabytes at 10M", ours.megabytes / 1024, 2)


def huge(folder: Path, runs: int) -> None:
    """Once, whatever `runs` is. It needs 14 GB for the files, and about as much to spill."""
    commands = {
        f"validate, {size}M": (validate(generated(size * 10**6, folder)), 0) for size in (10, 100)
    }
    print_costs(costs := compare(commands, 1))
    tenth, whole = costs.values()
    print_target("Time at 100M over 10M", whole.seconds / tenth.seconds, 13)
    print_target("Gigabytes at 100M", whole.megabytes / 1024, 4)


def peers(folder: Path, runs: int) -> None:
    data = generated(1_000_000, folder)
    commands: dict[str, Command] = {
        "Bare Oxigraph load (checks nothing)": bare_load(data),
        "validate, both profiles": validate(data),
        "validate, both profiles and the eight shapes": validate(data, "--shapes", EIGHT_SHAPES),
        "validate, only the eight shapes": validate(
            data, "--profile", "none", "--shapes", EIGHT_SHAPES
        ),
        "pySHACL, only the eight shapes": pyshacl(EIGHT_SHAPES, data),
    }
    cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser()
    if jars := sorted(cache.glob("semantica-conformance/fuseki-*")):
        jena = ["java", "-cp", f"{jars[-1]}/*", "shacl.shacl", "validate"]
        commands["Jena SHACL, only the eight shapes"] = [
            *jena,
            *("--shapes", EIGHT_SHAPES, "--data", data),
        ]
    else:
        print("Not run: Jena. Install it with: .ci/install-servers")
    costs = compare({name: (command, 0) for name, command in commands.items()}, runs)
    print_costs(costs)
    _, _, with_profiles, ours, theirs, *_ = (cost.seconds for cost in costs.values())
    print_target("pySHACL's time over ours, same shapes", theirs / ours, 6, at_least=True)
    print(f"- The same, with both profiles also on: {theirs / with_profiles:.2f}")


def cycle(folder: Path, runs: int) -> None:
    data = CLOSED_CHAIN.write(100_000, folder)
    costs = compare(
        {"Bare Oxigraph load": (bare_load(data), 0), "validate": (validate(data), 1)}, runs
    )
    print_costs(costs)
    bare, ours = costs.values()
    print_target("A cycle of 100,000 links, over its bare load", ours.seconds / bare.seconds, 10)
    print(ours.output)


def scaling(folder: Path, runs: int) -> None:
    print("\n| Graph | A tenth, seconds | Whole, seconds | Ratio (at most 12) |\n|---|--:|--:|--:|")
    for name, graph in HARD_GRAPHS.items():
        commands = {
            f"{name} at {size}": (validate(graph.write(size, folder), *graph.options), graph.status)
            for size in (10_000, 100_000)
        }
        tenth, whole = (cost.seconds for cost in compare(commands, runs).values())
        print(f"| {name} | {tenth:.2f} | {whole:.2f} | {whole / tenth:.1f} |", flush=True)


def reasoning(folder: Path, runs: int) -> None:
    """At 10,000 triples. owlrl is given the built-in axioms, and neither checks nor writes."""
    axioms = sorted(bundled("shapes", "axioms").glob("*.ttl"))
    entail: Command = [
        sys.executable,
        "-m",
        "semantica_conformance",
        "entail",
        "-o",
        folder / "entailed.nt",
    ]
    for data in (generated(10_000, folder), HardGraph(aliases).write(5_000, folder)):
        commands: dict[str, tuple[Command, int]] = {
            f"owlrl, {data.name}": ([sys.executable, "-c", _OWLRL, data, *axioms], 0),
            "entail": ([*entail, data], 0),
            "validate": (validate(data), 0),
        }
        print_costs(compare(commands, runs))


def small(folder: Path, runs: int) -> None:
    example = bundled("fixtures", "examples", "audit-trail.ttl")
    labels = (SHARED / "prov" / "expected.tsv").read_text("utf-8").splitlines()
    names = [line.partition("\t")[0] for line in labels]
    corpus = [SHARED / "prov" / name for name in names if name.endswith(_RDF_SUFFIXES)]
    costs = compare(
        {
            "pySHACL, one small file": (pyshacl(EIGHT_SHAPES, example), 0),
            "validate, one small file": (validate(example), 0),
            f"validate, the {len(corpus)} corpus files": (validate(*corpus), 2),
        },
        runs,
    )
    print_costs(costs)
    theirs, one, many = (cost.seconds for cost in costs.values())
    print_target("One file, over pySHACL", one / theirs, 2)
    print_target("The corpus, over our time for one file", many / one, 10)
    print_target("The corpus, over pySHACL's time for one file", many / theirs, 20)


def store(folder: Path, runs: int) -> None:
    commands = {
        f"validate --store, {size // 10**6}M": (
            validate(generated(size, folder), "--store", folder / f"store-{size}"),
            0,
        )
        for size in (10**6, 10**7)
    }
    commands["The 10M store again"] = (validate("--store", folder / f"store-{10**7}"), 0)
    costs = compare(commands, runs)
    print_costs(costs)
    tenth, whole, _ = costs.values()
    print_target("Gigabytes at 10M", whole.megabytes / 1024, 4)
    print_target("Time at 10M over 1M", whole.seconds / tenth.seconds, 13)


PARTS: dict[str, Callable[[Path, int], None]] = {
    part.__name__: part
    for part in (
        million,
        shapes,
        large,
        huge,
        engines,
        peers,
        cycle,
        scaling,
        reasoning,
        locating,
        small,
        store,
    )
}
ONLY_IF_NAMED = {"huge"}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--runs", default=3, show_default=True, help="Take the median of this many runs.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Keep the generated files in this folder, for the next run.",
)
def main(parts: tuple[str, ...], runs: int, data: Path | None) -> None:
    """Run these parts of the benchmark, or all but `huge`."""
    print(f"{machine()}; whole processes, median of {runs}")
    with TemporaryDirectory() as folder:
        for name in parts or (name for name in PARTS if name not in ONLY_IF_NAMED):
            print(f"\n## {name}", flush=True)
            PARTS[name](data or Path(folder), runs)


if __name__ == "__main__":
    main()
