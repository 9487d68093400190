"""How much of the data a list covers."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..model.amounts import to_number, to_text
from ..model.columns import GAIN
from ..model.errors import counted
from ..model.findings import Summary
from ..model.ranking import Ranking
from ..native import Array
from ..run.diverse import Remainder
from ..search.constraints import Constraints
from ..search.core.problem import Question
from ..search.matching.best_matches import Matches, MatchFinder

_NEARLY_ALL = 0.9


def best_matches(ranking: Ranking, top: int) -> Iterator[Matches]:
    finder = MatchFinder(ranking.db, Constraints(ranking.settings).limits_in(ranking.db))
    return map(finder.matches, ranking.patterns.take(slice(top)))


def summarise(ranking: Ranking, top: int, matches: Iterable[Matches] | None = None) -> Summary:
    """`matches` are those of `best_matches`, if they are at hand."""
    db, count = ranking.db, min(top, len(ranking))
    if ranking.ranked_by == GAIN.name:
        left = Remainder(Question(db, Constraints(ranking.settings).limits_in(db)))
        matches = map(left.spend, ranking.patterns.take(slice(top)))
    is_used, is_held = np.zeros(len(db.entries), bool), np.zeros(len(db), bool)
    for found in best_matches(ranking, top) if matches is None else matches:
        is_used[found.entries] = is_held[found.sequences] = True
    used = db.entries.compress(is_used)
    utility, whole, sequences = int(used["utility"].sum()), int(db.entries["utility"].clip(0).sum()), int(is_held.sum())
    utility_share, sequence_share = utility / max(whole, 1), sequences / max(len(db), 1)
    subject = "The list" if count == len(ranking) else f"The top {count:,} of the list"
    text = (
        f"{subject} covers a utility of {to_text(utility, db.decimals)} ({utility_share:.1%} of the whole), "
        f"counting each event once, in {counted(sequences, 'sequence')} ({sequence_share:.1%})."
    )
    by_sequence = np.bincount(db.first_itemsets()[used["itemset"]], used["utility"].clip(0), minlength=2)
    text += _concentration(by_sequence, sequences)
    return Summary(to_number(utility, db.decimals), utility_share, sequences, sequence_share, text)


def _concentration(by_sequence: Array, sequences: int) -> str:
    """A line that says so if one or two sequences give nearly all, or nothing."""
    second, first = np.partition(by_sequence, -2)[-2:] / max(by_sequence.sum(), 1)
    if sequences == 1 or first >= _NEARLY_ALL:
        givers, source = 1, "one sequence"
    elif sequences == 2 or first + second >= _NEARLY_ALL:
        givers, source = 2, "two sequences"
    else:
        return ""
    return (
        f"\n{'All' if sequences == givers else 'Nearly all'} of it comes from {source}. "
        "For patterns that many share, try --min-support (min_support); "
        "for a list without near-copies, --diverse (diverse=True)."
    )
