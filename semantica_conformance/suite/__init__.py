"""`suite`: runs conformance cases on this toolkit, on another validator, or on a store."""

from collections.abc import Sequence
from pathlib import Path

from semantica_conformance import __version__, progress
from semantica_conformance.arguments import checked
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.errors import ConformanceError
from semantica_conformance.results.scorecards import GateResult, Scorecard
from semantica_conformance.suite.cases import Case, read_cases
from semantica_conformance.suite.command import Command
from semantica_conformance.suite.judging import Reasoner, Validator, result_of
from semantica_conformance.suite.toolkit import Toolkit

COMMAND_TIMEOUT = 60.0


@checked
def run_suite(
    cases: str | Path | None = None,
    *,
    sections: Sequence[str] = (),
    command: str | None = None,
    command_timeout: float = COMMAND_TIMEOUT,
    endpoint: str | Endpoint | None = None,
    allow_writes: bool = False,
) -> Scorecard:
    """Run the bundled suite, a manifest, or a folder of `*-PASS*` and `*-FAIL*` files.

    The subject is this toolkit, unless `command` names another validator or `endpoint` a store.
    The keywords are the options of the `suite` command. Wrong ones raise `ConformanceError`.
    """
    if command is not None and endpoint is not None:
        raise ConformanceError("a run has one subject: give --command or --endpoint, not both")
    if allow_writes and endpoint is None:
        raise ConformanceError("--allow-writes needs --endpoint")
    chosen = _in_sections(read_cases(cases), sections)
    if command is not None:
        return Scorecard(command, _results(chosen, Command(command, command_timeout)))
    if endpoint is None:
        return Scorecard("semantica-conformance", _results(chosen, Toolkit()), version=__version__)
    if not allow_writes:
        raise ConformanceError(
            "testing a store's reasoning writes a scratch graph to it, and then removes it. "
            "To allow that, add --allow-writes"
        )
    from semantica_conformance.suite.store import scratch_reasoner

    premises = [case.document for case in chosen if case.document and case.conclusion]
    if not premises:
        raise ConformanceError("a store is tested by entailment cases, and none was chosen")
    store = Endpoint.from_environment(endpoint) if isinstance(endpoint, str) else endpoint
    with scratch_reasoner(store, premises) as reasoner:
        return Scorecard(store.name, _results(chosen, reasoner))


def _in_sections(cases: list[Case], sections: Sequence[str]) -> list[Case]:
    wanted = {sections} if isinstance(sections, str) else set(sections)
    known = dict.fromkeys(case.section for case in cases)
    if unknown := wanted - known.keys():
        raise ConformanceError(f"there is no section '{min(unknown)}': use {', '.join(known)}")
    return [case for case in cases if not wanted or case.section in wanted]


def _results(cases: Sequence[Case], subject: Validator | Reasoner) -> tuple[GateResult, ...]:
    results = []
    for number, case in enumerate(cases, 1):
        progress.doing(f"Case {number} of {len(cases)}: {case.name}")
        results.append(result_of(case, subject))
    return tuple(results)
