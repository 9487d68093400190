"""Lists the parts of a table that is kept as a folder, and the columns that its subfolders' names give."""

import os
import re
from collections.abc import Hashable
from pathlib import Path
from urllib.parse import unquote

from ..model.errors import InputError
from ..model.items import from_text

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_NO_VALUES = {_NO_VALUE, "NULL"}  # as Hive and DuckDB name the folder of missing values
# What marks each kind of table whose log, and not its listing, says which parts count.
_LOGGED_TABLES = {
    "_delta_log": "a Delta table",
    ".hoodie": "a Hudi table",
    "metadata/*.metadata.json*": "an Iceberg table",
    "_spark_metadata": "the output of a Spark stream",
}
_COMMIT_MARK = "_committed_"  # Databricks puts these beside the parts
_UNFINISHED = "_temporary"  # the folder of parts that Hadoop and Spark are still writing


def parts_in(folder: Path) -> list[Path]:
    """In the order of their numbers, so that part 2 comes before part 10."""
    files, walked = [], set()
    for outer in folder.resolve().parents:
        _refuse_logged_table(outer)
    for inner, folders, names in os.walk(folder, onerror=_fail, followlinks=True):
        if (real := Path(inner).resolve()) in walked:
            raise InputError(f"a link leads to {inner} a second time")
        walked.add(real)
        if folders:
            _refuse_logged_table(real)
        if any(name.startswith(_COMMIT_MARK) for name in names):
            raise _logged(real, "a table of Databricks")
        folders[:] = [name for name in folders if name != _UNFINISHED and ("=" in name or not name.startswith("."))]
        files += [Path(inner, name) for name in names if not name.startswith(("._", "~$"))]  # of macOS and Excel
    if not (parts := _parts_among([file for file in files if file.stat().st_size], folder)):
        raise InputError("the folder holds no file with data")
    return sorted(parts, key=lambda part: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(part)) + str(part))


def _fail(error: OSError) -> None:
    raise error


def _parts_among(files: list[Path], folder: Path) -> list[Path]:
    """`_SUCCESS` and `.part-0.crc` are none, but `_online.csv` beside `north.csv` is one."""
    paths = {file: file.relative_to(folder).parts for file in files}
    keys = {name.partition("=")[0] for names in paths.values() for name in names[:-1] if "=" in name}

    def is_hidden(name: str) -> bool:
        """A column's own name may start with an underscore."""
        key, is_column = name.partition("=")[0], "=" in name
        return name.startswith(".") or (name.startswith("_") and (not is_column or key[1:] in keys))

    hidden = {file for file, names in paths.items() if any(map(is_hidden, names))}
    endings = {file.suffix for file in files if file not in hidden} or {".csv", ".parquet"}
    parts = [file for file in files if file not in hidden or (file.suffix and file.suffix in endings)]
    for part in hidden.intersection(parts):
        if part.name.startswith(".") or any(map(is_hidden, paths[part][:-1])):
            raise InputError(f"{part.relative_to(folder)} is hidden, but looks like a part: rename it, or move it away")
    return parts


def _refuse_logged_table(folder: Path) -> None:
    for mark, kind in _LOGGED_TABLES.items():
        if any(folder.glob(mark)):
            raise _logged(folder, kind)


def _logged(folder: Path, kind: str) -> InputError:
    return InputError(
        f"{folder.name} is {kind}, whose folders also hold parts that were replaced: export it to plain Parquet "
        "or, where DuckDB has an extension for it, read it with --sql"
    )


def keys_of(parts: list[Path], folder: Path) -> dict[str, list[Hashable]]:
    """A subfolder named as in `month=3` gives its parts a column. This has each part's value in each, or None."""
    pairs = ([name.split("=", 1) for name in part.relative_to(folder).parent.parts if "=" in name] for part in parts)
    named = [{unquote(key): unquote(value) for key, value in each} for each in pairs]
    keys = {}
    for key in dict.fromkeys(key for each in named for key in each):
        texts = list({each.get(key, _NO_VALUE) for each in named} - _NO_VALUES)
        values = dict(zip(texts, from_text(texts), strict=True))
        keys[key] = [values.get(each.get(key, _NO_VALUE)) for each in named]
    return keys
