"""When two names are one: 7, 7.0 and "7", and text that differs only in padding, kind of space or kind of accent."""

import re
import unicodedata
from collections.abc import Hashable

SPACES = "[\u00a0\u202f]"
WHOLE_FLOAT = r"^(-?\d+)\.0$"


def look_of(name: Hashable) -> str:
    """`readers.text.looks_of` does the same for a whole column."""
    text = re.sub(SPACES, " ", unicodedata.normalize("NFC", str(name).strip()))
    return re.sub(WHOLE_FLOAT, r"\1", text)
