"""Labels for long patterns. They are cut between items, count what they leave out, and differ from each other."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..model.errors import counted
from ..model.extensions import PatternArray, item_of, opens_itemset
from ..model.pattern import TEXT, Notation
from ..native import Array

_FEWEST_LEFT_OUT = 3  # in a row
_MARKS = 4  # characters that go with each item


class Token(NamedTuple):
    """One item, or a run of them that is left out."""

    item: int | None  # its code
    text: str  # its name, or how many are left out
    opens: bool  # its element
    closes: bool

    def marks(self, notation: Notation) -> list[str]:
        """What stands before it and after it."""
        return notation._replace(spell_item=lambda _: "\0").token(None, self.opens, self.closes).split("\0")


def labels_of(patterns: PatternArray, items: Sequence[Hashable], width: int) -> list[list[Token]]:
    """Of about so many characters, unless single names are longer."""
    names = {code: str(items[code]) for code in patterns.used_items().tolist()}
    sizes = np.zeros(len(items), np.int64)
    sizes[list(names)] = [len(name) + _MARKS for name in names.values()]
    shown = [_ends(sizes[item_of(extensions)], width) for extensions in patterns]
    visible = [(len(extensions), extensions[kept].tobytes()) for extensions, kept in zip(patterns, shown, strict=True)]
    uses, spellings = Counter(visible), patterns.spellings()
    alike = sorted((part, spellings[place], place) for place, part in enumerate(visible) if uses[part] > 1)
    for (part, _, one), (other_part, _, other) in pairwise(alike):
        if part == other_part:  # then both also show where they part
            parting = np.argmax(patterns[one] != patterns[other])
            shown[one][parting] = shown[other][parting] = True
    return [_tokens(extensions, kept, names) for extensions, kept in zip(patterns, shown, strict=True)]


def _ends(sizes: Array, width: int) -> Array:
    """Marks the items at both ends that fit."""
    kept = (np.cumsum(sizes) <= width * 2 // 3) | (np.cumsum(sizes[::-1]) <= width // 3)[::-1]
    kept[[0, -1]] = True
    return kept


def _tokens(extensions: Array, kept: Array, names: dict[int, str]) -> list[Token]:
    opens, tokens, next_place = [*map(bool, opens_itemset(extensions).tolist()), True], [], 0
    for place in np.flatnonzero(kept).tolist():
        # What is left out keeps its breaks: the end of one step, whole steps, and the start of another.
        breaks = [at for at in range(next_place, place + 1) if opens[at]]
        for first, stop in pairwise(dict.fromkeys([next_place, *breaks[:1], *breaks[-1:], place])):
            steps = len(breaks) - 1 if opens[first] and opens[stop] else 0
            if stop - first < _FEWEST_LEFT_OUT:
                tokens += [_item_at(extensions, at, opens, names) for at in range(first, stop)]
            else:
                tokens.append(Token(None, _left_out(steps, stop - first), opens[first], opens[stop]))
        tokens.append(_item_at(extensions, place, opens, names))
        next_place = place + 1
    return tokens


def _item_at(extensions: Array, place: int, opens: list[bool], names: dict[int, str]) -> Token:
    return Token(code := int(item_of(extensions[place])), names[code], opens[place], opens[place + 1])


def _left_out(steps: int, items: int) -> str:
    if not steps:
        return counted(items, "more item")
    return counted(steps, "more step") + (f" with {items:,} items" if items > steps else "")


def label_text(label: list[Token]) -> str:
    texts = (f"[{token.text}]" if token.item is None else TEXT.spell_item(token.text) for token in label)
    whole = "".join(text.join(token.marks(TEXT)) for text, token in zip(texts, label, strict=True))
    return whole.removesuffix(TEXT.between_itemsets)
