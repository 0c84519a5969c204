"""Runs of the gauntlet in this process, which is quicker, and the programs that it can drive."""

import os
import shlex
import sys
from functools import cache
from pathlib import Path

import pytest

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.runs import count_statements
from semantica_conformance.harness.judging import gate
from semantica_conformance.harness.running import record
from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.subjects import mariadb
from semantica_conformance.tracks.gauntlet import TRACK
from semantica_conformance.tracks.gauntlet.driving import Driver
from semantica_conformance.tracks.gauntlet.histories import History, worded
from semantica_conformance.tracks.gauntlet.levels import SCENARIOS
from semantica_conformance.tracks.gauntlet.protocol import Key
from semantica_conformance.tracks.gauntlet.shrinking import minimal_faults
from semantica_conformance.tracks.gauntlet.transcripts import Asked
from semantica_conformance.tracks.model import Settings
from tests.support import ROOT, SHARED

PROLOGUE = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in PREFIXES.items())
EXAMPLE = ROOT / "fixtures/examples/bitemporal-dataset.json"
BENCHMARK = SHARED / "perseus-vault"


@cache
def recorded(subject, *only, histories=8, seed=0):
    """The evidence of those scenarios or groups, or of all."""
    settings = Settings(sample=histories, seed=seed, only=tuple(sorted(only)))
    return record(TRACK, TRACK.trials, subject, settings, isolated=False)


@cache
def scorecard(subject, *only, histories=8, seed=0):
    return gate(recorded(subject, *only, histories=histories, seed=seed).source)


@cache
def histories_of(scenario, seed=0, count=20):
    return SCENARIOS[scenario].histories(Settings(seed=seed, sample=count))


def faults_of(open_store, scenario, histories=None):
    """The shrunk faults of one scenario."""
    store, histories = open_store(), histories or histories_of(scenario)
    histories = [each for each in histories if each.requires not in store.traits.lacking]
    return minimal_faults(open_store, histories, list(map(Driver(store).run, histories)))


def edited(evidence, update):
    """The evidence of one run after an update, with its count of statements put right."""
    [run], source = evidence.runs, EmbeddedSource()
    source.store.extend(evidence.source.store)
    source.store.update(f"{PROLOGUE} WITH {run.graph} {update}")
    assert set(source.store) != set(evidence.source.store)
    source.store.update(
        f"{PROLOGUE} WITH {run.graph} DELETE {{ ?run sc:statementCount ?n }} "
        f"INSERT {{ ?run sc:statementCount {count_statements(source, run.graph)} }} "
        "WHERE { ?run sc:statementCount ?n }"
    )
    return source


def outcomes(card):
    return {result.gate: result.outcome for result in card.gates if result.gate != "level"}


def failed(card):
    return {gate for gate, outcome in outcomes(card).items() if outcome == "failed"}


def played(store, *steps):
    return Driver(store).run(History("test", "a test", tuple(worded(steps, "word")), Key("a", "b")))


def answers(transcript):
    return [event.answer for event in transcript.events if isinstance(event, Asked)]


def require_mariadb():
    """If it is missing, the test skips; in CI, it fails."""
    try:
        mariadb.program()
    except ConformanceError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))


def double(folder, fault="none"):
    """A program that runs the double of Perseus Vault, and logs its ids and messages beside it."""
    script = Path(__file__).with_name("vault_double.py")
    command = shlex.join([sys.executable, "-I", "-S", str(script), fault, str(folder)])
    program = folder / "vault-double"
    program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    program.chmod(0o755)
    return program


def running_doubles(folder):
    """The ids of the doubles started from that folder which are still alive."""
    alive = []
    for pid in (folder / "pids").read_text().split():
        try:
            state = Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()[0]
        except OSError:
            continue
        if state != "Z":
            alive.append(pid)
    return alive
