"""The reference through the subject protocol, beside the reference in process.

python -m benchmarks.speed.stdio
"""

import argparse
import json
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.speed.measuring import compare, machine, print_costs, print_target

TOOLKIT = [sys.executable, "-m", "semantica_conformance"]
WAYS = {
    "in process": [],
    "through stdio": ["--subject-command", shlex.join([*TOOLKIT, "adapter", "serve"])],
}
TIMED = "detection-latency-p95"


def gate_values(report: Path) -> list[tuple[Any, ...]]:
    """A time differs from run to run, so only its outcome is compared."""
    gates = json.loads(report.read_text("utf-8"))["gates"]
    return [
        (g["track"], g["gate"], g["dataset"], g["outcome"], g["gate"] == TIMED or g.get("value"))
        for g in gates
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["run", "gauntlet"])
    parser.add_argument("--data-dir", help="Public datasets. By default, only what is generated.")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        commands = {"run": ["--data-dir", options.data_dir or folder], "gauntlet": []}
        for name in [options.only] if options.only else commands:
            reports = {way: Path(folder, f"{way}.json") for way in WAYS}
            words = [*TOOLKIT, name, *commands[name], "--output"]
            runs = {f"`{name}`, {way}": ([*words, reports[way], *WAYS[way]], 0) for way in WAYS}
            print_costs(costs := compare(runs, runs=1))
            direct, piped = costs.values()
            ours, theirs = map(gate_values, reports.values())
            if ours != theirs:
                sys.exit(f"the gates differ: {sorted(set(ours) ^ set(theirs), key=str)}")
            print(f"- All {len(ours)} gates have the same values")
            print_target(
                "CPU time, stdio over in process", piped.cpu_seconds / direct.cpu_seconds, 2
            )
            print_target("Time, stdio over in process", piped.seconds / direct.seconds, 2)


if __name__ == "__main__":
    main()
