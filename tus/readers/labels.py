"""Names read from text."""

import re
from collections.abc import Hashable, Sequence

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


def from_text(names: Sequence[str]) -> Sequence[Hashable]:
    """Integers if every name would print the same as one. So `7` is a number, unless `007` is beside it."""
    return [int(name) for name in names] if all(map(_PLAIN_INTEGER.fullmatch, names)) else names
