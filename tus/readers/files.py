"""Picks a file's reader, and makes a database of what it reads."""

import re
from pathlib import Path

from ..model.database import QDatabase
from .formats import SEPARATED, SPMF, reader_by_ending
from .log_format import LogFormat
from .source import Source, blaming

_FIRST_DATA_LINE = re.compile(rb"^[ \t]*[^#%@\s][^\r\n]*", re.MULTILINE)
_SPMF_WORD = re.compile(rb"\d\[|\s-[12](\s|$)")
_SEPARATOR = re.compile(rb"[,;\t|]")


def read_file(path: Path, log: LogFormat) -> QDatabase:
    source = Source(path, log.encoding)
    with blaming(source.name):
        reader = reader_by_ending(source)
        if reader is SEPARATED and not log.columns and _is_spmf(source):
            reader = SPMF
        content = reader.read(source, log)
        if isinstance(content, QDatabase):
            return content
        from .events import from_frame

        return from_frame(content.frame, content.log)


def _is_spmf(source: Source) -> bool:
    line = _FIRST_DATA_LINE.search(source.text)
    if line is None or _SPMF_WORD.search(line[0]):
        return True
    has_separator = _SEPARATOR.search(source.text, line.start(), line.end() + 1000)
    return source.ending not in SEPARATED.endings and not has_separator
