"""Writes, the clock around them, and the histories read back, as Turtle."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta

from semantica_conformance.evidence.recorder import interval, literal, node
from semantica_conformance.tracks.revisions_2_2.protocol import Revision

Name = tuple[str, ...]
"""What the evidence calls a history: its entity, and which read it is if there are several."""

# Many clocks, such as JavaScript's and SQLite's, count whole milliseconds.
_SLACK = timedelta(milliseconds=1)


def timed(call: Callable[[], None], tick: timedelta, writes: int) -> str:
    """Make a call, and return the bounds of any time that it stamped, as Turtle properties.

    To keep its stamps apart, a store may run a tick ahead for each of the `writes` so far.
    """
    began = datetime.now(UTC)
    call()
    ended = datetime.now(UTC)
    earliest, latest = began - max(tick, _SLACK), ended + _SLACK + tick * writes
    return f"sc:notBefore {literal(earliest)} ; sc:notAfter {literal(latest)}"


def write_node(name: Name, position: int) -> str:
    return node("write", *name, position)


def written(
    name: Name, writes: Sequence[Revision | str], *, ordered: bool = False
) -> Iterator[str]:
    """A revision that was loaded has its times. A value that was given from now on has none."""
    owner = node("entity", *name)
    for position, write in enumerate(writes, 1):
        if isinstance(write, str):
            said = f"sc:written {literal(write)}"
        else:
            times = {"validFrom": write.valid_from, "recordedAt": write.recorded_at}
            said = f"sc:written {literal(write.value)}"
            said += "".join(f" ; sc:{key} {literal(time)}" for key, time in times.items())
            if position == len(writes):  # the other ends are the starts of what follows
                ends = {"validUntil": write.valid_until, "supersededAt": write.superseded_at}
                said += "".join(f" ; sc:{key} {literal(end)}" for key, end in ends.items() if end)
        order = f" ; sc:turn {position}" if ordered else ""
        yield f"{write_node(name, position)} sc:target {owner} ; {said}{order} ."


def read_back(
    name: Name,
    writes: Sequence[Revision | str],
    found: Iterable[Revision],
    *,
    ordered: bool = False,
) -> str:
    """A revision shows the next write of its value that asked for its start, or for none."""
    unshown = defaultdict[object, deque[int]](deque)
    for position, write in enumerate(writes, 1):
        unshown[write if isinstance(write, str) else write[1:3]].append(position)
    owner, previous, statements = node("entity", *name), None, []
    for position, revision in enumerate(found, 1):
        if revision.valid_from is None or revision.recorded_at is None:
            raise ValueError(f"revision {position} of {name[0]} came back with no start")
        if revision.entity != name[0]:
            raise ValueError(f"the history of '{name[0]}' holds a revision of '{revision.entity}'")
        this = node("revision", *name, position)
        said = f"prov:value {literal(revision.value)}"
        if waiting := unshown.get(revision[1:3]) or unshown.get(revision.value):
            said += f" ; sc:shows {write_node(name, waiting.popleft())}"
        if ordered:
            said += f" ; sc:index {position}"
        link = (
            f"; prov:wasRevisionOf {previous}" if previous else f". {owner} sc:firstRevision {this}"
        )
        statements.append(
            f"{this} prov:specializationOf {owner} ; {said} ; "
            f"sc:validTime {interval(revision.valid_from, revision.valid_until)} ; "
            f"sc:transactionTime {interval(revision.recorded_at, revision.superseded_at)} {link} ."
        )
        previous = this
    return " ".join(statements)
