"""A user's own classes. A stored run may name one, and it is loaded only from a trusted folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from ood_runner.errors import UserError

VARIABLE = "OOD_TRUST"  # the environment carries the folders to a sweep's other processes
Base = TypeVar("Base")


def folders() -> list[str]:
    return list(filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)))


def make_importable() -> None:
    sys.path.extend(folder for folder in folders() if folder not in sys.path)


@contextmanager
def trusting(folder: str | os.PathLike[str] | None) -> Iterator[None]:
    before = folders()
    if folder:
        if not (path := Path(folder).expanduser().absolute()).is_dir():
            raise UserError(f"There is no folder {path}.")
        os.environ[VARIABLE] = os.pathsep.join([*before, str(path)])
    try:
        yield
    finally:
        os.environ[VARIABLE] = os.pathsep.join(before)


def own_class(name: str, base: type[Base]) -> type[Base]:
    module, _, attribute = name.rpartition(".")
    parts = module.split(".")
    files = [Path(folder, *parts) for folder in folders() if all(map(str.isidentifier, parts))]
    if not any(
        file.with_suffix(".py").is_file() or (file / "__init__.py").is_file() for file in files
    ):
        raise UserError(
            f"This names the class {name}, which is not part of ood-runner. If you trust its code, "
            "give the folder that holds it: --trust FOLDER for ood, --config-dir for ood-run."
        )
    make_importable()
    found = getattr(import_module(module), attribute, None)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise UserError(f"{name} is not a subclass of {base.__name__}.")
    return found
