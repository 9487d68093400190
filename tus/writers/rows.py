"""A ranking as rows of text, which the writers lay out."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ..model.pattern import TEXT, Notation
from ..model.ranking import Ranking
from ..model.steps import PatternArray, item_of, opens_itemset, step_count


def spelled(ranking: Ranking, notation: Notation = TEXT, limit: int | None = None) -> Iterator[str]:
    return spelled_patterns(ranking.patterns.take(slice(limit)), ranking.db.items, notation)


def spelled_patterns(patterns: PatternArray, items: Sequence[Hashable], notation: Notation = TEXT) -> Iterator[str]:
    """As text, made without building them as objects."""
    # A step has two forms: inside its itemset, and closing it.
    tokens = np.empty(2 * step_count(len(items)), object)
    known = np.zeros(len(tokens), bool)
    for steps in patterns:
        forms = 2 * steps + 1
        forms[:-1] -= 1 - opens_itemset(steps[1:])
        for form in set(forms[~known[forms]].tolist()):
            step, closes = divmod(form, 2)
            tokens[form] = notation.token(items[item_of(step)], bool(opens_itemset(step)), bool(closes))
            known[form] = True
        yield "".join(tokens[forms].tolist()).removesuffix(notation.between_itemsets)


def rows_of(
    ranking: Ranking, notation: Notation = TEXT, limit: int | None = None, for_people: bool = True
) -> list[dict[str, str]]:
    """The cells of each pattern, by the names of `header_of`."""
    texts = list(spelled(ranking, notation, limit))
    cells = [
        map(str, ranking.ranks[:limit]),
        *(each.texts(limit, for_people) for each in ranking.columns.values()),
        texts,
    ]
    header = header_of(ranking)
    return [dict(zip(header, row, strict=True)) for row in zip(*cells, strict=True)]


def header_of(ranking: Ranking) -> list[str]:
    return ["rank", *ranking.columns, "pattern"]


def footnotes(ranking: Ranking, limit: int | None) -> list[str]:
    hidden = 0 if limit is None else len(ranking) - limit
    return ([f"... and {hidden:,} more"] if hidden > 0 else []) + ranking.notes
