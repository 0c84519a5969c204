"""`validate` on Spark, beside DuckDB: `python -m benchmarks.speed.spark 1000000`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.speed.measuring import compare, generated, machine, print_costs, validate


def _busy_seconds() -> float:
    """Of the whole machine, as executors are no children of ours that we could wait for."""
    user, nice, system, *_ = map(int, Path("/proc/stat").read_text().split()[1:5])
    return (user + nice + system) / 100


@click.command()
@click.argument("sizes", nargs=-1, type=int, required=True)
@click.option("--master", default="local-cluster[2,1,4096]", show_default=True)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Keep the generated files in this folder, for the next run.",
)
def main(sizes: tuple[int, ...], master: str, data: Path | None) -> None:
    """Check a graph of each size once. For Linux, with nothing else running."""
    print(f"{machine()}; whole processes; {master}")
    with TemporaryDirectory() as folder:
        for size in sizes:
            path = generated(size, data or Path(folder))
            print_costs(
                compare({f"DuckDB, {size:,}": (validate(path, "--engine", "duckdb"), 0)}, 1)
            )
            busy, started = _busy_seconds(), time.perf_counter()
            compare({"Spark": (validate(path, "--engine", "spark", "--spark", master), 0)}, 1)
            seconds, busy = time.perf_counter() - started, _busy_seconds() - busy
            print(f"- Spark, {size:,}: {seconds:.0f} seconds, {busy:.0f} CPU seconds", flush=True)


if __name__ == "__main__":
    main()
