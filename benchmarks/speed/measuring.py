"""Times whole processes, taking turns so that a noisy moment falls on all alike."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SHARED = Path(__file__).parents[3] / "shared"
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak. Linux starts it at this process's own size, so a small one is overstated."""
    status: int
    output: str


def validate(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "semantica_conformance", "validate", *arguments]


def bare_load(path: Path) -> Command:
    program = "import sys, pyoxigraph; pyoxigraph.Store().load(path=sys.argv[1])"
    return [sys.executable, "-c", program, path]


def pyshacl(shapes: Path, data: Path) -> Command:
    return [sys.executable, "-m", "pyshacl", "--shacl", shapes, data]


def measure(command: Command) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Cost(seconds, cpu_seconds, megabytes, process.returncode, output.read(4000))


def compare(commands: Mapping[str, tuple[Command, int]], runs: int) -> dict[str, Cost]:
    """The median cost of each command, which must end with the status given beside it."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, (command, expected) in commands.items():
            cost = measure(command)
            if cost.status != expected:
                sys.exit(f"{name} exited {cost.status}, not {expected}:\n{cost.output}")
            costs[name].append(cost)
    return {
        name: Cost(
            median(cost.seconds for cost in all_runs),
            median(cost.cpu_seconds for cost in all_runs),
            median(cost.megabytes for cost in all_runs),
            all_runs[0].status,
            all_runs[0].output,
        )
        for name, all_runs in costs.items()
    }


def generated(triples: int, folder: Path, fault_every: int = 0) -> Path:
    """The PROV-O and OWL-Time graph that the speed targets are stated on."""
    generator, path = SHARED / "tools" / "gen.py", folder / f"gen-{triples}-{fault_every}.nt"
    if not generator.exists():
        sys.exit(f"this benchmark needs {generator}")
    if not path.exists():
        unfinished = path.with_suffix(".part")
        command: Command = [sys.executable, generator, str(triples), unfinished, str(fault_every)]
        subprocess.run(command, check=True)
        unfinished.rename(path)
    return path


def machine() -> str:
    return (
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}"
    )


def print_costs(costs: Mapping[str, Cost]) -> None:
    print("\n| Process | Seconds | CPU seconds | Peak MB |\n|---|--:|--:|--:|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:,.0f} |")
    print(flush=True)


def print_target(name: str, value: float, target: float, *, at_least: bool = False) -> None:
    met = value >= target if at_least else value <= target
    bound = "at least" if at_least else "at most"
    print(f"- {name}: {value:.2f} ({bound} {target:g}: {'met' if met else 'MISSED'})", flush=True)
