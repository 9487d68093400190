"""Picks a file's reader, by its ending and its first lines."""

import re

from ..model.errors import InputError
from .formats import KNOWN_FORMATS, READERS, Reader
from .options import LogFormat
from .source import BinaryError, Source

_FIRST_DATA_LINE = re.compile(rb"^[ \t]*([^#%@\s][^\r\n]*)", re.MULTILINE)
_SPMF_LINE = re.compile(rb"[^,;|]*?(\d\[|(^|\s)-[12](\s|$))")
_JSON_OBJECT = re.compile(rb'\{\s*".*\}\s*$')
_JSON_ARRAY = re.compile(rb"\s*\[\s*(\{|\]\s*$)")
_MARKUP = re.compile(rb'<[?!A-Za-z][^,;\t|]*>|\[\s*([{["]|$)|\{\s*("|$)|%PDF|@(?i:relation)')  # XML, JSON and the like
_SEPARATOR = re.compile(rb"[,;\t|]")
_SAMPLE_BYTES = 1 << 16


def reader_for(source: Source, log: LogFormat) -> Reader:
    if log.input_format:
        return READERS[log.input_format]
    if source.is_parquet or source.path.is_dir():
        return READERS["parquet"]
    by_ending = next((reader for reader in READERS.values() if source.ending in reader.endings), None)
    if by_ending not in (None, READERS["csv"]):
        return by_ending
    try:
        text = source.head
    except BinaryError as error:
        raise InputError(f"{error}. tus reads {KNOWN_FORMATS}") from error
    line = _FIRST_DATA_LINE.search(text)
    if line is None:
        return READERS["csv" if log.columns or log.is_lookup_table else "spmf"]
    if _JSON_OBJECT.match(line[1]):
        return READERS["jsonl"]
    if _JSON_ARRAY.match(text):
        return READERS["json"]
    if log.is_lookup_table or log.separator or log.path is not None:
        return READERS["csv"]
    if by_ending or not (_MARKUP.match(line[1]) or _MARKUP.match(text)):
        if not log.columns and _SPMF_LINE.match(line[1]):
            return READERS["spmf"]
        if _SEPARATOR.search(text, line.start(), line.end() + _SAMPLE_BYTES):
            return READERS["csv"]
        if _SPMF_LINE.match(line[1]):
            return READERS["spmf"]
        if by_ending:
            raise InputError(
                "it has one column, or cells that no comma, semicolon, tab or bar sets apart: give --separator"
            )
    raise InputError(f"tus does not know this format. It reads {KNOWN_FORMATS}, or a table with --separator")
