"""Whether ten times the size costs ten times the time: `python -m benchmarks.speed.scaling`."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.speed.hard_graphs import HARD_GRAPHS
from benchmarks.speed.measuring import SHARED, Command, compare, machine, print_target, validate

_GROW = SHARED / "tools" / "grow.py"
_PATH_SHAPES = SHARED / "cases" / "growth" / "sequence-path.shapes.ttl"
_GROWN: Mapping[str, tuple[int, Command]] = {
    **dict.fromkeys(("busy-agent", "subproperties", "subclasses", "domains", "aliases"), (0, ())),
    "reversed-intervals": (1, ()),
    "delegations": (0, ("--profile", "none", "--shapes", _PATH_SHAPES)),
}
_TO_HALVE = ("100,000 nodes, all faulty", "100,000 blank generations of one entity")
_MOST_GROWTH = 12


class Shape(NamedTuple):
    name: str
    files: list[Path]
    """A tenth, and the whole."""
    status: int
    options: Command


def _shapes(folder: Path, only: str) -> Iterator[Shape]:
    for name, graph in HARD_GRAPHS.items():
        if only in name:
            files = [graph.write(size, folder) for size in (10_000, 100_000)]
            yield Shape(name, files, graph.status, graph.options)
    for name, (status, options) in _GROWN.items() if _GROW.exists() else ():
        if only in name:
            files = [_grown(name, size, folder) for size in (20_000, 200_000)]
            yield Shape(f"{name}, 200,000 triples", files, status, options)


def _grown(name: str, triples: int, folder: Path) -> Path:
    path = folder / f"grow-{name}-{triples}.ttl"
    subprocess.run([sys.executable, _GROW, name, str(triples), path], check=True)
    return path


@click.command()
@click.option("--runs", default=1, show_default=True, help="Take the median of this many runs.")
@click.option("--engine", "engines", multiple=True, default=["auto"], show_default=True)
@click.option("--only", default="", metavar="TEXT", help="Run the shapes whose name holds this.")
@click.option("--cpu", is_flag=True, help="Compare CPU seconds, as on a busy machine.")
@click.option("--release", metavar="COMMAND", help="The last release, to compare two shapes with.")
def main(runs: int, engines: tuple[str, ...], only: str, cpu: bool, release: str | None) -> None:
    """Time each shape at two sizes."""

    def seconds(shape: Shape, *commands: Command) -> list[float]:
        named = {f"{shape.name} ({n})": (each, shape.status) for n, each in enumerate(commands)}
        return [cost.cpu_seconds if cpu else cost.seconds for cost in compare(named, runs).values()]

    print(f"{machine()}; whole processes, median of {runs}")
    if not _GROW.exists():
        print(f"Not run: the shapes of {_GROW}")
    print("\n| Graph | Engine | A tenth, seconds | Whole, seconds | Ratio |\n|---|---|--:|--:|--:|")
    worst, shares = 0.0, {}
    with TemporaryDirectory() as folder:
        for shape in _shapes(Path(folder), only):
            for engine in engines:
                ours = [validate(path, *shape.options, "--engine", engine) for path in shape.files]
                is_compared = release and engine == "auto" and shape.name in _TO_HALVE
                theirs = [[str(release), "validate", str(shape.files[1])]] if is_compared else []
                tenth, whole, *before = seconds(shape, *ours, *theirs)
                cells = f"{tenth:.2f} | {whole:.2f} | {whole / tenth:.1f}"
                print(f"| {shape.name} | {engine} | {cells} |", flush=True)
                worst = max(worst, whole / tenth)
                if before:
                    shares[shape.name] = whole / before[0]
    print()
    print_target("The worst ratio", worst, _MOST_GROWTH)
    for name, share in shares.items():
        print_target(f"{name}, over the release", share, 0.5)


if __name__ == "__main__":
    main()
