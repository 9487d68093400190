"""A ranking as rows of text, which the writers lay out."""

from collections.abc import Iterator

import numpy as np

from ..model.amounts import to_text
from ..model.pattern import TEXT, Notation
from ..model.ranking import Ranking
from ..model.steps import item_of, opens_itemset, step_count


def header_of(ranking: Ranking) -> tuple[str, ...]:
    return "rank", "utility", *ranking.measure.extras, "support", "length", "pattern"


def spelled(ranking: Ranking, notation: Notation = TEXT, limit: int | None = None) -> Iterator[str]:
    """The patterns as text, made without building them as objects."""
    items = ranking.db.items
    # A step has two forms: inside its itemset, and closing it.
    tokens = np.empty(2 * step_count(len(items)), object)
    known = np.zeros(len(tokens), bool)
    for index in range(len(ranking))[:limit]:
        steps = ranking.steps_at(index)
        forms = 2 * steps + 1
        forms[:-1] -= 1 - opens_itemset(steps[1:])
        for form in set(forms[~known[forms]].tolist()):
            step, closes = divmod(form, 2)
            tokens[form] = notation.token(items[item_of(step)], bool(opens_itemset(step)), bool(closes))
            known[form] = True
        yield "".join(tokens[forms].tolist()).removesuffix(notation.between_itemsets)


def table_rows(ranking: Ranking, notation: Notation = TEXT, limit: int | None = None) -> Iterator[list[str]]:
    """The cells under `header_of`."""
    measure, texts = ranking.measure, spelled(ranking, notation, limit)
    for rank, ((score, utility, support, length, _), text) in enumerate(
        zip(ranking.records[:limit].tolist(), texts, strict=True), 1
    ):
        extras = map(measure.text, measure.extra_scores(utility, score).values())
        yield [str(rank), to_text(utility, measure.decimals), *extras, str(support), str(length), text]


def footnotes(ranking: Ranking, limit: int | None) -> list[str]:
    hidden = 0 if limit is None else len(ranking) - limit
    return ([f"... and {hidden:,} more"] if hidden > 0 else []) + ranking.notes
