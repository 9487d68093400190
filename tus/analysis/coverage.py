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
_RANKS_NAMED = 10


def is_concentrated(found: Matches) -> bool:
    """Whether one sequence gives more than half of the pattern's utility."""
    return bool(found.shares.max(initial=0) > found.shares.sum() // 2)


def _best_matches(ranking: Ranking, top: int) -> Iterator[Matches]:
    finder = MatchFinder(ranking.db, Constraints(ranking.settings).limits_in(ranking.db))
    return map(finder.matches, ranking.patterns.take(slice(top)))


def summarise(ranking: Ranking, top: int, matches: Iterable[Matches] | None = None) -> Summary:
    """`matches` are each pattern's best ones, if they are at hand."""
    db, count = ranking.db, min(top, len(ranking))
    left = Remainder(Question(db, Constraints(ranking.settings).limits_in(db)))
    is_used, is_held, concentrated = np.zeros(len(db.entries), bool), np.zeros(len(db), bool), []
    for place, found in enumerate(_best_matches(ranking, top) if matches is None else matches):
        concentrated += [ranking.ranks[place]] * is_concentrated(found)
        counted_once = left.spend(ranking.patterns[place]) if ranking.ranked_by == GAIN.name else found
        is_used[counted_once.entries] = is_held[counted_once.sequences] = True
    used = db.entries.compress(is_used)
    utility, whole, sequences = int(used["utility"].sum()), int(db.entries["utility"].clip(0).sum()), int(is_held.sum())
    utility_share, sequence_share = utility / max(whole, 1), sequences / max(len(db), 1)
    subject = "The list" if count == len(ranking) else f"The top {count:,} of the list"
    text = (
        f"{subject} covers a utility of {to_text(utility, db.decimals)} ({utility_share:.1%} of the whole), "
        f"counting each event once, in {counted(sequences, 'sequence')} ({sequence_share:.1%})."
    )
    by_sequence = np.bincount(db.first_itemsets()[used["itemset"]], used["utility"].clip(0), minlength=2)
    text += _ranks_in_words(concentrated) * (sequences > 1) + _concentration(by_sequence, sequences)
    return Summary(to_number(utility, db.decimals), utility_share, sequences, sequence_share, text)


def _ranks_in_words(concentrated: list[int]) -> str:
    if len(concentrated) < 2:
        return "".join(f"\nRank {rank} owes more than half of its utility to one sequence." for rank in concentrated)
    ranks, more = ", ".join(map(str, concentrated[:_RANKS_NAMED])), len(concentrated) - _RANKS_NAMED
    return (
        f"\nRanks {ranks}{f' and {more:,} more' * (more > 0)} each owe more than half of their utility to one sequence."
    )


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
