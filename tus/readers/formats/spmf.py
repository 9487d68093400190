"""Reads the SPMF utility format."""

import json
import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...model.amounts import overflow_error
from ...model.database import QDatabase, assemble, empty_entries, renumber
from ...model.errors import InputError
from ...model.items import from_text
from ...model.limits import MAX_DECIMALS
from ...model.row_counts import RowCounts
from ...native import bind
from ..options import LogFormat
from ..source import Source, line_at
from . import spmf_kernel as spmf

_NAME = re.compile(rb"@ITEM=(\d{1,18})=([^\r\n]*)")
_FIRST_ITEM = re.compile(rb"(?:^|[\r\n])(?:[ \t]*-1)*[ \t]*\d+(.?)")
_WORD = re.compile(rb"[^ \t\r\n]{0,40}")
_CAUSES = {
    spmf.BAD_ITEM: "expected item[utility], -1 or -2, but found {word!r} (an item is a whole number)",
    spmf.NO_UTILITY: "{word!r} has no utility, where earlier items have: write item[utility]",
    spmf.HAS_UTILITY: "{word!r} has a utility, where earlier items have none",
    spmf.BAD_UTILITY: "the utility in {word!r} is not a number in brackets",
    spmf.TOO_LARGE: "{word!r}: " + str(overflow_error()),
    spmf.NO_END: "the sequence does not end with -2; is the file cut short?",
    spmf.AFTER_END: "there are more items after -2: put each sequence on its own line",
}


def read(source: Source, log: LogFormat) -> QDatabase:
    return parse_database(source.text)


def parse_database(data: bytes) -> QDatabase:
    """`data` must end with a newline."""
    text = np.frombuffer(data, np.uint8)
    first = _FIRST_ITEM.search(data)
    is_plain = first is not None and first[1] != b"["
    most = int(np.count_nonzero(text <= ord(" ") if is_plain else text == ord("[")))
    parsed = spmf.Parsed(
        text=text,
        entries=empty_entries(most),
        items=np.empty(most, np.int64),
        sequence_start=np.empty(len(text) // 3 + 1, np.int32),  # the shortest sequence is "-2\n"
        cursor=np.zeros(1, spmf.CURSOR),
        is_plain=is_plain,
    )
    parse, cursor = bind(spmf.parse_spmf, parsed), parsed.cursor[0]
    while (status := parse()) == spmf.FINER and cursor["decimals"] <= MAX_DECIMALS:
        pass
    if status != spmf.DONE:
        raise _fault(data, int(cursor["at"]), spmf.TOO_LARGE if status == spmf.FINER else status)
    entries, sequence_start = parsed.entries[: cursor["entries"]], parsed.sequence_start[: cursor["sequences"] + 1]
    ids, entries["item"] = renumber(parsed.items[: len(entries)])
    del parsed, parse
    db = assemble(entries, sequence_start, int(cursor["decimals"]), ids.tolist())
    db = replace(db, row_counts=RowCounts(without_utility=len(entries) if is_plain else 0))
    names = _names(data) if b"@" in data else {}
    return db.rename(names) if names else db


def _fault(data: bytes, at: int, status: int) -> InputError:
    word = _WORD.findall(data[at : at + 40])[0].decode(errors="replace")
    return InputError(f"line {line_at(data, at)}: {_CAUSES[status].format(word=word)}")


def _names(data: bytes) -> dict[int, Hashable]:
    names = {int(number): name.decode(errors="replace").strip() for number, name in _NAME.findall(data)}
    for number, name in names.items():
        if name.startswith('"'):  # how tus writes a name that would not survive on a line
            with suppress(ValueError):
                names[number] = json.loads(name)
    return dict(zip(names, from_text(list(names.values())), strict=True))
