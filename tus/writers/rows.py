"""A ranking as rows of text, which the writers lay out."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..model.extensions import PatternArray, extension_count, item_of, opens_itemset, runs_from
from ..model.pattern import TEXT, Notation
from ..model.ranking import Ranking

_AT_ONCE = 1 << 13  # extensions; so few that their arrays stay in the cache
_INSIDE, _CLOSING, _LAST = _PLACES = range(3)  # an item's place: in its itemset, at its end, or at the pattern's


def spelled(ranking: Ranking, limit: int | None = None) -> list[str]:
    return spelled_patterns(ranking.patterns.take(slice(limit)), ranking.db.items)


def spelled_patterns(patterns: PatternArray, items: Sequence[Hashable]) -> list[str]:
    """No name is spelled with a line break, so that can stand between two patterns."""
    blocks = spelled_lines(patterns, items, TEXT, ["\n"] * len(patterns))
    return [text for block in blocks for text in block.split("\n")[:-1]]


def spelled_lines(
    patterns: PatternArray, items: Sequence[Hashable], notation: Notation, endings: list[str]
) -> Iterator[str]:
    """Each pattern and then its ending, many in one text, and made without building them as objects."""
    tokens = np.empty(len(_PLACES) * extension_count(len(items)), object)
    cuts = np.flatnonzero(np.diff(np.cumsum(patterns.lengths) // _AT_ONCE, prepend=-1)).tolist()
    is_known = np.zeros(len(tokens), bool)
    for first, stop in pairwise([*cuts, len(patterns)]):
        part = patterns.take(slice(first, stop))
        lengths = part.lengths + 1  # with a place for the ending
        places, ends = runs_from(part.firsts, lengths), np.cumsum(lengths) - 1
        places[ends] -= 1
        extensions = part.extensions[places].astype(np.intp)
        forms = len(_PLACES) * extensions
        forms[:-1] += opens_itemset(extensions[1:])
        forms[ends] = forms[ends - 1] = len(_PLACES) * extensions[ends] + _LAST
        for form in set(forms[~is_known[forms]].tolist()):
            extension, place = divmod(form, len(_PLACES))
            token = notation.token(items[item_of(extension)], bool(opens_itemset(extension)), place != _INSIDE)
            tokens[form] = token.removesuffix(notation.between_itemsets) if place == _LAST else token
            is_known[form] = True
        texts = tokens[forms]
        texts[ends] = np.fromiter(endings[first:stop], object, stop - first)
        yield "".join(texts.tolist())


def rows_of(ranking: Ranking, limit: int | None = None) -> list[Sequence[str]]:
    """For people: a header, and the cells of each pattern."""
    figures = (each.texts(limit, for_people=True) for each in ranking.shown.values())
    cells = zip(map(str, ranking.ranks[:limit]), *figures, spelled(ranking, limit), strict=True)
    return [("rank", *ranking.shown, "pattern"), *cells]


def footnotes(ranking: Ranking, limit: int | None) -> list[str]:
    hidden = 0 if limit is None else len(ranking) - limit
    return ([f"... and {hidden:,} more"] if hidden > 0 else []) + ranking.notes
