"""A baseline of gates: the failures that a maintainer accepts for now, so that new ones show."""

import json
import os
import re
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import read_text, replacing
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.results.scorecards import Changes, GateResult, Outcome, Scorecard
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.gauntlet.counterexamples import Counterexample

FORMAT_VERSION = 1

_KIND = "semantica-conformance gate baseline"
_DECLINED = "a known failure is now declined. If that is meant, add --update-baseline"

_Key = tuple[str, str, str, str, str]


@dataclass(frozen=True)
class _Known:
    track: str
    gate: str
    dataset: str
    kind: str = ""
    api: str = ""
    measured: bool = True
    """False where the subject crashed or hung."""
    value: float | None = None
    workload: str = ""
    """What the value was measured on. On the same again, a worse value is a regression."""
    anomalies: str = ""
    """The kinds of fault that the gauntlet named. On the same workload, another is a regression."""

    @property
    def key(self) -> _Key:
        return self.track, self.gate, self.dataset, self.kind, self.api

    def __str__(self) -> str:
        return f"{self.track} {self.gate} [{', '.join(filter(None, [self.dataset, self.api]))}]"


class GateBaseline:
    """Read before the subject runs, so that a bad file costs no time. With no path, it is idle."""

    def __init__(self, path: str | os.PathLike[str] | None, *, updating: bool = False) -> None:
        self._path, self._updating = None if path is None else Path(path), updating
        require_apart([path] if updating else [], [])
        self._known: dict[_Key, _Known] = {}
        if self._path is None:
            if updating:
                raise ConformanceError("--update-baseline needs --baseline FILE")
        elif self._path.exists():
            self._known = {each.key: each for each in _read(self._path)}
        elif not updating:
            raise ConformanceError(
                f"the baseline {path} does not exist. Add --update-baseline to write it"
            )

    def applied(self, scorecard: Scorecard) -> Scorecard:
        """The scorecard with its known failures accepted. What is undecided never is."""
        if self._path is None:
            return scorecard
        failed = [gate for gate in scorecard.gates if gate.outcome is Outcome.FAILED]
        failing = {_entry(gate).key: _entry(gate) for gate in failed}
        passing = {_entry(gate).key for gate in scorecard.gates if gate.outcome is Outcome.PASSED}
        fixed = {key: each for key, each in self._known.items() if key in passing - set(failing)}
        regressions = {id(gate): why for gate in failed if (why := self._regression(gate))}
        declined = {
            _entry(gate).key for gate in scorecard.gates if gate.outcome is Outcome.INAPPLICABLE
        } & self._known.keys()
        if self._updating:
            # What this run did not decide is kept.
            kept = {k: each for k, each in self._known.items() if k not in {*fixed, *declined}}
            _write(self._path, kept | failing)
            regressions, declined = {}, set()
        gates = (
            replace(gate, outcome=Outcome.CANT_TELL, detail=_DECLINED)
            if gate.outcome is Outcome.INAPPLICABLE and _entry(gate).key in declined
            else replace(gate, known=gate.outcome is Outcome.FAILED and id(gate) not in regressions)
            for gate in scorecard.gates
        )
        changes = Changes(tuple(regressions.values()), tuple(map(str, fixed.values())))
        return replace(scorecard, gates=tuple(gates), changes=changes)

    def _regression(self, gate: GateResult) -> str | None:
        now = _entry(gate)
        if (before := self._known.get(now.key)) is None:
            return str(now)
        if before.measured and not now.measured:
            return f"{now}: could not be measured"
        if before.value is None or now.value is None or before.workload != now.workload:
            return None
        if new := sorted(set(now.anomalies.split()) - set(before.anomalies.split())):
            return f"{now}: now also {', '.join(new)}"
        bounds = [float(bound) for bound in re.findall(r"-?[\d.]+", gate.threshold or "0")]
        was, current = (min(abs(v - bound) for bound in bounds) for v in (before.value, now.value))
        return f"{now}: was {before.value:g}, is {now.value:g}" if current > was else None


def _entry(gate: GateResult) -> _Known:
    entry = _Known(gate.track, gate.gate, gate.dataset, api=gate.api or "")
    if (workload := gate.workload) is None:
        return entry
    entry = replace(entry, kind=workload.kind, measured=gate.value is not None)
    steady = any(kind.steady for kind in load_track(gate.track).kinds if kind.name == workload.kind)
    if gate.value is None or not steady:
        return entry
    stated = workload.seed, workload.sample_size, (workload.digest or "")[-12:], *workload.only
    named = {each.anomaly for each in gate.exhibits if isinstance(each, Counterexample)}
    entry = replace(entry, value=gate.value, anomalies=" ".join(sorted(named)))
    return replace(entry, workload=" ".join(map(str, stated)))


def _write(path: Path, known: dict[_Key, _Known]) -> None:
    # One failure a line, so that a change to the baseline can be reviewed and merged.
    listed = ",".join(
        "\n    " + json.dumps({k: v for k, v in asdict(known[key]).items() if v not in ("", None)})
        for key in sorted(known)
    )
    head = f'  "kind": "{_KIND}",\n  "format": {FORMAT_VERSION}'
    with replacing(path) as stream:
        stream.write(f'{{\n{head},\n  "failures": [{listed}\n  ]\n}}\n'.encode())


def _read(path: Path) -> list[_Known]:
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise ConformanceError(f"the baseline {path} is not valid JSON: {error}") from error
    match document:
        case {"kind": kind, "format": version} if kind == _KIND and version != FORMAT_VERSION:
            raise ConformanceError(
                f"the baseline {path} is in format {version!r}, and this version reads format "
                f"{FORMAT_VERSION}. Upgrade semantica-conformance"
            )
        case {"kind": kind, "format": _, "failures": list(failures)} if kind == _KIND:
            return [_failure(path, number, each) for number, each in enumerate(failures, 1)]
    raise ConformanceError(f"{path} is not a baseline of gates. Give --baseline another file")


def _failure(path: Path, number: int, stated: object) -> _Known:
    match isinstance(stated, dict) and asdict(_Known("", "", "")) | stated:
        case {
            "track": str(track),
            "gate": str(gate),
            "dataset": str(dataset),
            "kind": str(kind),
            "api": str(api),
            "measured": bool(measured),
            "value": int() | float() | None as value,
            "workload": str(workload),
            "anomalies": str(anomalies),
        } if track and gate and dataset and abs(value or 0) <= sys.float_info.max:
            return _Known(track, gate, dataset, kind, api, measured, value, workload, anomalies)
    raise ConformanceError(
        f"failure {number} of the baseline {path} needs a track, a gate and a dataset, as text, "
        "and any value as a number"
    )
