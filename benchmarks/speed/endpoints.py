"""The cost of `validate --endpoint` on real servers: `python -m benchmarks.speed.endpoints`."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.speed.measuring import compare, generated, machine, print_target, validate
from semantica_conformance import validation
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.engines.endpoint.wire import Traffic
from tests.servers import SERVERS, Server, Virtuoso

_PATIENCE = 3600
"""Seconds for one query. On a busy machine a shorter limit would change what is asked."""
_SETTINGS: dict[str, dict[str, int]] = {
    "fuseki": {"brief": False},
    "virtuoso": {"seconds": _PATIENCE, "buffers": 100_000},
}


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    """The server's and the client's."""
    traffic: Traffic


def timed(server: Server, status: int) -> Run:
    """In this process, which alone can count the requests."""
    clocks: tuple[Callable[[], float], ...] = (server.cpu_seconds, time.process_time)
    source = EndpointSource(Endpoint(server.url, timeout=_PATIENCE))
    started, used = time.perf_counter(), sum(clock() for clock in clocks)
    [result] = validation.validate(source).results
    if result.verdict.exit_status != status:
        sys.exit(f"on {server.name} the verdict is {result.verdict}: {result.reason}")
    cpu_seconds = sum(clock() for clock in clocks) - used
    return Run(time.perf_counter() - started, cpu_seconds, source.traffic)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SERVERS)))
@click.option("--triples", default=1_000_000, show_default=True, help="The size of the graph.")
@click.option("--fault-every", default=0, metavar="N", help="Break every Nth revision.")
@click.option("--runs", default=3, show_default=True, help="Take the median of this many runs.")
def main(names: tuple[str, ...], triples: int, fault_every: int, runs: int) -> None:
    """Load one graph into these servers, or all three, and check it there and from its file."""
    with TemporaryDirectory() as folder:
        data, status = generated(triples, Path(folder), fault_every), int(fault_every > 0)
        size = data.stat().st_size
        print(f"{machine()}; {triples:,} triples, {size / 1e6:.1f} MB; median of {runs}")
        [file] = compare({"file": (validate(data), status)}, runs).values()
        print(f"\nFrom the file: {file.seconds:.1f} s, {file.cpu_seconds:.1f} CPU s", flush=True)
        for name in names or SERVERS:
            if not SERVERS[name].program():
                print(f"\nNot run: {name}. Install it with: .ci/install-servers")
                continue
            with SERVERS[name](**_SETTINGS.get(name, {})) as server:
                server.load(data)
                every = [timed(server, status) for _ in range(runs)]
                print(f"\n## {name} {server.version}\n")
            seconds, traffic = median(run.seconds for run in every), every[0].traffic
            moved = traffic.sent + traffic.received
            print(f"- Seconds: {seconds:.1f}, {seconds / file.seconds:.1f} times the file's")
            print(f"- CPU seconds: {median(run.cpu_seconds for run in every):.1f}")
            print(f"- Requests: {traffic.requests}, with {moved / 1e6:.2f} MB in their bodies")
            print_target("Bytes, as a percentage of the N-Triples", 100 * moved / size, 10)
            if not isinstance(server, Virtuoso):
                print_target("Requests, with no row cap", traffic.requests, 300)


if __name__ == "__main__":
    main()
