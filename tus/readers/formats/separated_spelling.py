"""Respells blocks of separated text that Arrow's parser would not take as they are meant."""

import re

import numpy as np

STAND_IN = "\x1f"  # ASCII's own separator of cells


def with_stand_in(separator: str, block: bytes) -> bytes:
    """Arrow takes a separator of one byte. A space stands for any run of spaces and tabs."""
    stand_in, is_space = STAND_IN.encode(), separator == " "
    if b'"' not in block:
        if is_space:
            return b"".join([stand_in.join(line.split()) + b"\n" for line in block.splitlines()])
        return block.replace(separator.encode(), stand_in)
    margin, between = (rb"[ \t]*+", rb"[ \t]+") if is_space else (b"", re.escape(separator.encode()))
    cell = rb'%b((?:"(?:[^"]++|"")*+")?.*?)(?:%b(\r?\n|\r)|%b)' % (margin, margin, between)
    return re.sub(cell, lambda found: found[1] + (found[2] or stand_in), block)


def with_quoted_words_kept(separator: str, block: bytes) -> bytes:
    """In a cell such as `"Big" box` the quotes are part of the text, and Arrow would drop them."""
    codes, edges = np.frombuffer(block, np.uint8), np.zeros(256, bool)
    edges[list(f'{separator}"\r\n'.encode())] = True
    quotes = np.flatnonzero(codes[1:-1] == ord('"'))
    if (edges[codes[quotes]] | edges[codes[quotes + 2]]).all():
        return block
    inside = rb"[^%b\r\n]" % re.escape(separator.encode())
    quoted_cell = rb'"(?:[^"]++|"")*+(?:" *+(?!%b)|\Z)' % inside
    quoted_word = rb'("[^"\r\n]*+"%b++)' % inside
    return re.sub(
        rb"(?<!%b)(?:%b|%b)" % (inside, quoted_cell, quoted_word),
        lambda found: b'"%b"' % found[1].replace(b'"', b'""') if found[1] else found[0],
        block,
    )
