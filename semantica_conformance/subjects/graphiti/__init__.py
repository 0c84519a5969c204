"""Adapters for Graphiti, on its embedded Kuzu backend. They translate and never repair.

They call no model and never make a `Graphiti` object, which is what would report to its makers.
"""

import os
from importlib import metadata

from semantica_conformance.errors import MissingExtra

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"


def version() -> str:
    try:
        metadata.version("kuzu")
        return metadata.version("graphiti-core")
    except metadata.PackageNotFoundError:
        raise MissingExtra("graphiti") from None
