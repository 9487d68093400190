"""Turns a data set's config into the SPMF file that every miner reads."""

import hashlib
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from tus import Database
from tus.model.errors import InputError
from tus.storage import write_text
from tus.writers.spmf_database import database_text

from .answers import Record


def build(dataset: Record) -> Database:
    try:
        return instantiate({name: value for name, value in dataset.items() if name != "label"})
    except InstantiationException as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        raise InputError(str(error)) from error


def materialise(dataset: Record, runs: Path) -> tuple[Path, Record]:
    """The file, and the facts about it that a record keeps."""
    return _materialise(json.dumps(dataset), runs)


@cache
def _materialise(dataset: str, runs: Path) -> tuple[Path, Record]:
    db = build(json.loads(dataset))
    # Outside miners read only whole numbers, and no names.
    text = "".join(database_text(plain := replace(db, decimals=0, items=list(db.spmf_ids), item_ids=None)))
    checksum = hashlib.sha256(text.encode()).hexdigest()
    file = runs / "data" / f"{checksum[:16]}.txt"
    file.parent.mkdir(parents=True, exist_ok=True)
    write_text(file, text)
    return file, {"sha256": checksum, "bytes": len(text), "decimals": db.decimals, **plain.describe()}
