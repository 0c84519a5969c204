"""What tests share: the public corpora beside the checkout, and the command line."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the public corpora are not in ../shared"
)


def needs_extra(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"needs the extra that has {module}")


def run_command(*arguments, **options):
    """Run the real command in its own process."""
    command = [sys.executable, "-m", "semantica_conformance", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
