"""Imports a strategy, a measure or a miner from a file outside this package.

The module's name spells the file's path and a hash of its text. So the compiler's process can import it too, and an
edited file is a new module, with new kernels.
"""

import hashlib
import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from os import PathLike, fsdecode, fsencode
from pathlib import Path
from types import ModuleType
from typing import Any

from ..model.errors import InputError, described

__path__: list[str] = []  # the files are this module's submodules


class _Importer(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        parent, _dot, own = name.rpartition(".")
        return (
            ModuleSpec(name, self, origin=fsdecode(bytes.fromhex(own.partition("_")[0])))
            if parent == __name__
            else None
        )

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = file = str(module.__spec__ and module.__spec__.origin)
        exec(compile(Path(file).read_bytes(), file, "exec"), vars(module))


sys.meta_path.append(_Importer())


def module_in(file: str | PathLike[str]) -> ModuleType:
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"there is no file {file}")
    try:
        module = import_module(
            f"{__name__}.{fsencode(path).hex()}_{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}"
        )
    except Exception as error:
        raise InputError(f"cannot load {file}: {described(error)}") from error
    return module
