"""Lists the parts of a table that is kept as a folder, and the columns that its subfolders' names give."""

import os
import re
from collections.abc import Hashable
from pathlib import Path
from urllib.parse import unquote

from ..model.errors import InputError
from ..model.items import from_text

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
# The folder by which each kind of table is known whose log, and not its listing, says which parts count.
_LOGGED_TABLES = {"_delta_log": "a Delta", ".hoodie": "a Hudi", "metadata/*.metadata.json": "an Iceberg"}


def parts_in(folder: Path) -> list[Path]:
    """In the order of their numbers, so that part 2 comes before part 10."""
    parts, walked = [], set()
    for outer in folder.resolve().parents:
        _refuse_logged_table(outer)
    for inner, folders, files in os.walk(folder, onerror=_fail, followlinks=True):
        if (real := Path(inner).resolve()) in walked:
            raise InputError(f"a link leads to {inner} a second time")
        walked.add(real)
        if folders:
            _refuse_logged_table(real)
        folders[:] = [name for name in folders if "=" in name or not _is_hidden(name)]
        parts += [Path(inner, name) for name in files if not _is_hidden(name)]
    if not (parts := [part for part in parts if part.stat().st_size]):
        raise InputError("the folder holds no file with data")
    return sorted(parts, key=lambda part: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(part)) + str(part))


def _fail(error: OSError) -> None:
    raise error


def _is_hidden(name: str) -> bool:
    """As `_SUCCESS` and `.part-0.crc` are."""
    return name.startswith(("_", "."))


def _refuse_logged_table(folder: Path) -> None:
    for mark, kind in _LOGGED_TABLES.items():
        if any(folder.glob(mark)):
            raise InputError(
                f"{folder.name} is {kind} table, whose folders also hold parts that were replaced: "
                "export it to plain Parquet, or read it with --sql"
            )


def keys_of(parts: list[Path], folder: Path) -> dict[str, list[Hashable]]:
    """A subfolder named as in `month=3` gives its parts a column. This has each part's value in each, or None."""
    pairs = ([name.split("=", 1) for name in part.relative_to(folder).parent.parts if "=" in name] for part in parts)
    named = [{unquote(key): unquote(value) for key, value in each} for each in pairs]
    keys = {}
    for key in dict.fromkeys(key for each in named for key in each):
        texts = list({each.get(key, _NO_VALUE) for each in named} - {_NO_VALUE})
        values = dict(zip(texts, from_text(texts), strict=True))
        keys[key] = [values.get(each.get(key, _NO_VALUE)) for each in named]
    return keys
