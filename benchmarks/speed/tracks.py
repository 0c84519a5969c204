"""The two sizes that the quality tracks promise: a million events, and 15.5 million edges.

python -m benchmarks.speed.tracks
"""

import argparse
import random
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from benchmarks.speed.measuring import compare, machine, print_costs, print_target
from semantica_conformance import datasets
from semantica_conformance.harness.running import run

# The published shape of tkgl-icews.
NODES, RELATIONS, DAYS, FIRST_MIDNIGHT = 87_856, 391, 10_224, 788_918_400

BARE_READ = "import csv, sys; sum(1 for _ in csv.reader(open(sys.argv[1])))"
WORKLOADS = """
import sys
from semantica_conformance import datasets
from semantica_conformance.tracks.model import Settings
from semantica_conformance.tracks.validity_2_1 import dataset_trials
ranking, _ = dataset_trials(datasets.find("tkgl-icews", sys.argv[1]), Settings())
assert ranking.size
"""


def write_edges(path: Path, edges: int) -> None:
    """Random edges in TGB's layout. As in news, a few actors and actions make up most of them."""
    choices = random.Random(0).choices
    nodes = list(accumulate(1 / rank for rank in range(1, NODES + 1)))
    relations = list(accumulate(1 / rank for rank in range(1, RELATIONS + 1)))
    path.parent.mkdir()
    with path.open("w") as stream:
        stream.write("date,head,tail,relation_type\n")
        for day in range(DAYS):
            count = edges * (day + 1) // DAYS - edges * day // DAYS
            columns = (
                choices(range(len(weights)), cum_weights=weights, k=count)
                for weights in (nodes, nodes, relations)
            )
            time = FIRST_MIDNIGHT + 86_400 * day
            stream.writelines(f"{time},{h},{t},{r}\n" for h, t, r in zip(*columns, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=datasets.catalogue()["tkgl-icews"].records)
    edges = parser.parse_args().edges
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        latency = run("2.3", data_dir=folder).find("detection-latency-p95")
        if latency.value is None or latency.outcome == "cantTell":
            sys.exit(f"the scans do not count: {latency}")
        print_target("The reference's P95 on a million events, in seconds", latency.value, 1)

        path = Path(folder, "tkgl-icews-standin", "tkgl-icews_edgelist.csv")
        write_edges(path, edges)
        ours, peer = f"Track 2.1's workloads from {edges:,} edges", "csv.reader, keeping nothing"
        costs = compare(
            {
                ours: ([sys.executable, "-c", WORKLOADS, folder], 0),
                peer: ([sys.executable, "-c", BARE_READ, path], 0),
            },
            runs=1,
        )
    print_costs(costs)
    print(f"- Time beside the bare read: {costs[ours].seconds / costs[peer].seconds:.1f}")


if __name__ == "__main__":
    main()
