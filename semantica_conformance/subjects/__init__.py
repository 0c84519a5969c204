"""The systems under test. Each subpackage is one, with a module for each track it takes part in."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module, metadata
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from semantica_conformance.errors import ConformanceError
from semantica_conformance.errors import Unsupported as Unsupported
from semantica_conformance.evidence.traits import Traits as Traits

ENTRY_POINTS = "semantica_conformance.subjects"


class Absent(Exception):
    """An interface that the specification names does not exist in the subject."""


def require(owner: object, *names: str) -> None:
    """Raise `Absent` unless the module, class or instance has all of these attributes."""
    if missing := [name for name in names if not hasattr(owner, name)]:
        label = getattr(owner, "__name__", type(owner).__name__)
        raise Absent(f"{label} has no {', '.join(missing)}")


@dataclass(frozen=True)
class Api:
    """One way of driving a subject through a track."""

    open: Callable[..., Any]
    """Returns a fresh, empty instance that implements the track's protocol."""
    name: str | None = None
    kinds: tuple[str, ...] | None = None
    """The kinds of run that it takes part in; None is all of them."""


@dataclass(frozen=True)
class Part:
    """What a subject offers to one track."""

    apis: tuple[Api, ...] = ()
    probes: Mapping[str, Callable[[], str | None]] = field(default_factory=dict)


class Subject:
    def __init__(self, name: str, version: str | None, adapter: type | None = None) -> None:
        self.name, self.version, self._adapter = name, version, adapter

    def part(self, slug: str, protocol: type) -> Part:
        if self._adapter is not None:
            methods = [name for name in dir(protocol) if not name.startswith("_")]
            # With only some of them it takes part, and fails where one is missing.
            takes_part = any(hasattr(self._adapter, name) for name in methods)
            return Part((Api(self._adapter),)) if takes_part else Part()
        name = f"{_package(self.name)}.{slug}"
        if find_spec(name) is None:
            return Part()
        module = import_module(name)
        return Part(module.APIS, getattr(module, "PROBES", {}))


def built_in_names() -> list[str]:
    packages = (each.name for each in pkgutil.iter_modules(__path__) if each.ispkg)
    return [name.replace("_", "-") for name in packages if name != "mutants"]


def load_subject(subject: str | type | Subject) -> Subject:
    """A built-in subject, an entry point, a `module:Class`, a `file.py:Class`, or a class."""
    if isinstance(subject, Subject):
        return subject
    if isinstance(subject, type):
        return _adapted(f"{subject.__module__}:{subject.__qualname__}", subject)
    if subject in built_in_names():
        return Subject(subject, import_module(_package(subject)).version())
    installed = {each.name: each.value for each in metadata.entry_points(group=ENTRY_POINTS)}
    target = installed.get(subject, subject)
    if ":" not in target:
        known = ", ".join([*built_in_names(), *installed])
        raise ConformanceError(
            f"unknown subject '{subject}': use {known}, module:Class or file.py:Class"
        )
    if os.curdir not in sys.path:
        sys.path.append(os.curdir)
    try:
        home, _, name = target.rpartition(":")
        adapter = pkgutil.resolve_name(f"{_module_name(home)}:{name}")
    except Exception as error:
        raise ConformanceError(
            f"cannot load the subject '{subject}': {type(error).__name__}: {error}"
        ) from error
    if not isinstance(adapter, type):
        raise ConformanceError(f"the subject '{subject}' is not a class")
    return _adapted(subject, adapter)


def _module_name(home: str) -> str:
    """A file is imported under a name of its own, and can import the modules beside it."""
    path = Path(home).expanduser().absolute()
    if not home.endswith(".py"):
        return home
    name = "_subject_" + re.sub(r"\W", "_", str(path))
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.path.append(str(path.parent))
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return name


def _adapted(name: str, adapter: type) -> Subject:
    version = getattr(adapter, "version", None)
    return Subject(name, version if isinstance(version, str) else None, adapter)


def _package(name: str) -> str:
    return f"{__name__}.{name.replace('-', '_')}"
