"""Usage: python -m scripts.mutation [TRACK...]

Prints each survivor as it is found, then the tallies. Exits 1 unless `survivors.toml` explains all.
"""

import sys
from collections.abc import Sequence

from scripts.mutation.trying import TRACKS, Bench, Change, Result


def tally(name: str, results: Sequence[Result]) -> str:
    def caught(among: Sequence[Result]) -> str:
        return f"{sum(not each.survived for each in among)} of {len(among)}"

    faulty = [each for each in results if each.is_faulty]
    free = [each for each in results if each.change is Change.FREE]
    same = len(results) - len(faulty) - len(free)
    return f"| {name} | {len(results)} | {caught(faulty)} | {caught(free)} | {same} |"


def main(tracks: Sequence[str]) -> int:
    if unknown := set(tracks) - set(TRACKS):
        sys.exit(f"unknown track '{min(unknown)}': use {', '.join(TRACKS)}")
    sys.unraisablehook = lambda _: None  # from the iterators that crashed threads leave behind
    results: dict[str, list[Result]] = {track: [] for track in tracks}
    for track in tracks:
        bench = Bench(track)
        for result in filter(None, map(bench.tried, bench.variants)):
            results[track].append(result)
            if result.survived:
                print(f"{track} {result.variant}\n    {result.excuse or 'UNEXPLAINED'}", flush=True)
    every = [result for each in results.values() for result in each]
    print("| Subject | Variants | Faulty, caught | Different, caught | The same |")
    print(*(tally(*each) for each in {**results, "All": every}.items()), sep="\n")
    return int(any(each.survived and not each.excuse for each in every))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or TRACKS))
