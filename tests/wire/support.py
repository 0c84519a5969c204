import sys
from contextlib import closing
from pathlib import Path

from semantica_conformance.harness.entrants import Command, Entrant
from semantica_conformance.harness.trials import processes_of


def faulty(fault, *arguments):
    script = Path(__file__).with_name("faulty.py")
    return Command.parse([sys.executable, "-I", "-S", script, fault, *arguments])


def processes(subject, track, folder):
    return closing(processes_of(Entrant(subject, track), folder))


def are_gone(pids):
    listed = pids.read_text().split()
    return bool(listed) and not any(Path("/proc", pid).exists() for pid in listed)
