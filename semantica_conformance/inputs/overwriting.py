"""A slip on the command line must not put an output in the place of a user's file."""

import os
from collections.abc import Iterable
from pathlib import Path

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import local_path
from semantica_conformance.inputs.folders import list_folder
from semantica_conformance.inputs.held import path_of


def require_apart(
    outputs: Iterable[str | os.PathLike[str] | None],
    inputs: Iterable[object],
    *,
    whole_folders: bool = False,
) -> None:
    """Refuse now what would destroy another file of the call, or fail after minutes of work.

    An input that is no file is passed over. With `whole_folders`, nothing may be added to an
    input folder either, as that would change what a certificate covers.
    """
    places = (each if isinstance(each, str | os.PathLike) else path_of(each) for each in inputs)
    paths = [each for each in places if each is not None]
    taken = {_real(each): each for each in paths if os.path.lexists(each)}
    named = set(map(_real, paths))
    for output in map(local_path, filter(None, outputs)):
        if output.exists() and not output.is_file() and not output.is_dir():
            continue  # a device or a pipe
        if (target := _real(output)) in named:
            raise ConformanceError(
                f"{output} is given twice, so writing it would overwrite another file of this "
                "call. Each output needs a file of its own"
            )
        for folder, given in taken.items():
            if whole_folders and folder in target.parents:
                raise ConformanceError(
                    f"writing {output} would change {given}: choose another place"
                )
            if target.is_file() and folder.is_dir() and _is_read_from(folder, target):
                raise ConformanceError(
                    f"writing would overwrite {output}, which is read as part of {given}"
                )
        named.add(target)
        parent = next(parent for parent in target.parents or [target] if parent.exists())
        if target.is_dir() or not parent.is_dir() or not os.access(parent, os.W_OK):
            raise ConformanceError(f"cannot write {output}: it is not a file in a writable folder")


def _real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path))


def _is_read_from(folder: Path, target: Path) -> bool:
    if target.suffix.lower() in (".rq", ".sparql"):
        return folder in target.parents
    return target in map(_real, list_folder(folder).documents)
