"""Picks a file's reader, and makes a database of what it reads."""

import re
from dataclasses import replace
from pathlib import Path

from ..model.database import QDatabase
from ..model.errors import InputError
from .formats import KNOWN_FORMATS, READERS, Reader, reader_by_ending
from .options import LogFormat
from .source import BinaryError, Source, blaming

_FIRST_DATA_LINE = re.compile(rb"^[ \t]*([^#%@\s][^\r\n]*)", re.MULTILINE)
_SPMF_LINE = re.compile(rb"[^,;|]*?(\d\[|(^|\s)-[12](\s|$))")
_JSON_OBJECT = re.compile(rb'\{\s*".*\}\s*$')
_MARKUP = re.compile(rb'<[?!A-Za-z][^,;\t|]*>|\[\s*([{["]|$)|\{\s*("|$)|%PDF|@(?i:relation)')  # XML, JSON and the like
_SEPARATOR = re.compile(rb"[,;\t|]")
_SAMPLE_BYTES = 1 << 16


def read_file(path: Path, log: LogFormat) -> QDatabase:
    source = Source.of(path, log)
    with blaming(source.name):
        content = _reader_for(source, log).read(source, log)
        if isinstance(content, QDatabase):
            db = content
        else:
            from .log.events import from_table

            db = from_table(content)
    counted_events = db.origin.counted_events or db.row_counts.without_utility
    return replace(db, origin=db.origin._replace(name=Path(source.name).name, counted_events=counted_events))


def _reader_for(source: Source, log: LogFormat) -> Reader:
    if log.input_format:
        return READERS[log.input_format]
    by_ending = reader_by_ending(source)
    if by_ending not in (None, READERS["csv"]):
        return by_ending
    try:
        text = source.head
    except BinaryError as error:
        raise InputError(f"{error}. tus reads {KNOWN_FORMATS}") from error
    line = _FIRST_DATA_LINE.search(text)
    if line is None:
        return READERS["csv" if log.columns else "spmf"]
    if _JSON_OBJECT.match(line[1]):
        return READERS["jsonl"]
    if by_ending or not (_MARKUP.match(line[1]) or _MARKUP.match(text)):
        if not log.columns and _SPMF_LINE.match(line[1]):
            return READERS["spmf"]
        if _SEPARATOR.search(text, line.start(), line.end() + _SAMPLE_BYTES):
            return READERS["csv"]
        if _SPMF_LINE.match(line[1]):
            return READERS["spmf"]
        if by_ending:
            raise InputError("it has one column, or cells that no comma, semicolon, tab or bar sets apart")
    raise InputError(f"tus does not know this format. It reads {KNOWN_FORMATS}")
