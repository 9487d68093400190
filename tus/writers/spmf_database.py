"""Writes a database in the SPMF utility format."""

import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from ..model.amounts import to_text
from ..model.database import QDatabase
from ..model.errors import InputError
from ..model.shards import each_shard
from ..native import Array
from ..storage import CODECS, atomic_path, open_with_codec

_SEQUENCES_AT_ONCE = 20_000


def spmf_decimals(db: QDatabase, whole_units: bool) -> int:
    """Those to write. It warns of what SPMF itself would fail on."""
    if db.decimals and not whole_units:
        warnings.warn(
            "the utilities have decimals, which SPMF itself cannot read: "
            f"--whole-units (whole_units=True) writes them in units of {to_text(1, db.decimals)}",
            stacklevel=3,
        )
    elif whole_units and db.totals.utility >= 2**31:
        warnings.warn("the utilities add up to more than 31 bits, in which SPMF itself counts", stacklevel=3)
    return 0 if whole_units else db.decimals


def write_database(db: QDatabase, decimals: int, path: str | PathLike[str]) -> None:
    ending = Path(path).suffix.lower()
    if ending == ".zip":
        raise InputError(f"cannot write a zip archive: use {', '.join(CODECS)}")
    if ending == ".parquet":
        raise InputError("a database is written in the SPMF format, which is text: end the file in .txt or .spmf")
    with atomic_path(path) as draft, open_with_codec(draft, "wb", ending) as stream:
        stream.writelines(chunk.encode() for chunk in database_text(db, decimals))


def name_lines(db: QDatabase, codes: Iterable[int]) -> str:
    """`@ITEM` lines for these items, unless they are their own numbers."""
    if db.spmf_ids is db.items:
        return ""
    return "".join(f"@ITEM={db.spmf_ids[code]}={_on_one_line(str(db.items[code]))}\n" for code in codes)


def _on_one_line(name: str) -> str:
    plain = name.isprintable() and name == name.strip() and not name.startswith('"')
    return name if plain else json.dumps(name)


def database_text(db: QDatabase, decimals: int | None = None) -> Iterator[str]:
    if names := name_lines(db, range(len(db.items))):
        yield "@CONVERTED_FROM_TEXT\n" + names  # SPMF shows the names only after this line
    items = np.array([f"{number}[" for number in db.spmf_ids], object)
    for shard in each_shard(db):
        starts = shard.itemset_start[shard.sequence_start]
        for first in range(0, len(shard), _SEQUENCES_AT_ONCE):
            yield _lines(
                shard if decimals is None else replace(shard, decimals=decimals),
                items,
                starts[first : first + _SEQUENCES_AT_ONCE + 1],
            )


def _lines(db: QDatabase, items: Array, starts: Array) -> str:
    entries, starts = db.entries[starts[0] : starts[-1]], starts - starts[0]
    values, value_of = np.unique(entries["utility"], return_inverse=True)
    texts = [to_text(value, db.decimals) for value in values.tolist()]
    utilities = np.array([f"{text}]{after}" for text in texts for after in (" ", " -1 ")], object)
    closes = np.diff(entries["itemset"], append=-1) != 0
    words = np.column_stack([items[entries["item"]], utilities[2 * value_of + closes]]).ravel().tolist()
    totals = np.diff(np.concatenate([[0], np.cumsum(entries["utility"])])[starts]).tolist()
    edges = (2 * starts.astype(np.int64)).tolist()
    return "".join(
        f"{''.join(words[edges[index] : edges[index + 1]])}-2 SUtility:{to_text(total, db.decimals)}\n"
        for index, total in enumerate(totals)
    )
