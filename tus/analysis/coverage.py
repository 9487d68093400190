"""How much of the data a list covers."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..model.amounts import to_number, to_text
from ..model.columns import TOTAL, UTILITY
from ..model.database import has_losses
from ..model.errors import counted
from ..model.findings import Summary
from ..model.origin import ONE_SEQUENCE, origin_in
from ..model.ranking import Ranking
from ..native import Array
from ..search.constraints import Constraints
from ..search.core.problem import Question
from ..search.matching.best_matches import Matches, MatchFinder
from ..search.state import MatchLimits

_NEARLY_ALL = 0.9
_RANKS_NAMED = 10


def amount_in(ranking: Ranking) -> str | None:
    """The column that one sequence could dominate."""
    return next((kind.name for kind in (UTILITY, TOTAL) if kind.name in ranking.columns), None)


def is_concentrated(ranking: Ranking, found: Matches) -> bool:
    """Whether one sequence gives more than half of the pattern's amount."""
    amount = found.shares.sum() if amount_in(ranking) and len(ranking.db) > 1 else 0
    return bool(amount > 0 and found.by_sequence()[1].max(initial=0) > amount // 2)


def finder_for(ranking: Ranking, finder: MatchFinder) -> MatchFinder:
    """A list that shows no utility has nothing to do with best matches, and so goes by the occasions."""
    return finder if UTILITY.name in ranking.columns else finder.of_occasions()


def _spent(ranking: Ranking, count: int, limits: MatchLimits) -> Iterator[Matches]:
    """The events that each pattern of a diverse list has used. For a part of one, the patterns above it come first."""
    from ..run.diverse import Remainder

    assert ranking.whole_list is not None
    left, ranks = Remainder(Question(ranking.db, limits)), ranking.ranks[:count]
    for rank, pattern in enumerate(ranking.whole_list.take(slice(max(ranks, default=0))), 1):
        spent = left.spend(pattern)
        if rank in ranks:
            yield spent


def summarise(ranking: Ranking, top: int, matches: Iterable[Matches] | None = None) -> Summary:
    """`matches` are those of `finder_for`, if they are at hand."""
    db, count, limits = ranking.db, min(top, len(ranking)), Constraints(ranking.settings).limits_in(ranking.db)
    is_used, is_held, concentrated = np.zeros(len(db.entries), bool), np.zeros(len(db), bool), []
    if matches is None:
        matches = map(finder_for(ranking, MatchFinder(db, limits)).matches, ranking.patterns.take(slice(top)))
    for rank, found in zip(ranking.ranks, matches, strict=False):
        if is_concentrated(ranking, found):
            concentrated.append(rank)
        if ranking.whole_list is None:
            is_used[found.entries] = is_held[found.sequences] = True
    for spent in () if ranking.whole_list is None else _spent(ranking, count, limits):
        is_used[spent.entries] = is_held[spent.sequences] = True
    used = db.entries.compress(is_used)
    utility, whole, sequences = int(used["utility"].sum()), int(db.entries["utility"].clip(0).sum()), int(is_held.sum())
    utility_share, sequence_share = utility / max(whole, 1), sequences / max(len(db), 1)
    subject = "The list" if count == len(ranking) else f"The top {count:,} of the list"
    of_whole = "the whole before losses" if has_losses(db.entries) else "the whole"
    text = (
        f"{subject} covers a utility of {to_text(utility, db.decimals)} ({utility_share:.1%} of {of_whole}), "
        f"counting each event once, in {counted(sequences, 'sequence')} ({sequence_share:.1%})."
    )
    if db.origin.is_undivided and not db.origin.session:
        text += f"\n{ONE_SEQUENCE}"
    elif amount := amount_in(ranking):
        by_sequence = np.bincount(db.first_itemsets()[used["itemset"]], used["utility"].clip(0), minlength=2)
        text += _ranks_in_words(concentrated, amount) if sequences > 1 else ""
        text += _concentration(by_sequence, sequences)
    text += "".join(f"\n{caution}" for caution in cautions_of(ranking))
    return Summary(to_number(utility, db.decimals), utility_share, sequences, sequence_share, text, ranking.whole_lift)


def cautions_of(ranking: Ranking) -> list[str]:
    """What else a finding may be."""
    said = []
    if ranking.whole_lift is not None:
        said.append(
            f"The whole data has a lift of {ranking.whole_lift:.2f}, so a lift near that says nothing of a pattern."
        )
    if ranking.settings.get("against") == "order":
        said.append("A finding can be a trend, or a rhythm: what comes at regular intervals takes turns with the rest.")
        if "first" in ranking.data_facts:
            said.append("It can be the calendar too: what is in season early comes before what is in season late.")
    if "alpha" in ranking.settings and not isinstance(ranking.settings.get("against"), str):
        origin = origin_in(ranking.data_facts)  # only now, since those take a checksum of the data
        if origin.session and origin.sequence:
            said.append("The p-values are too small, since they take each of someone's sessions for new evidence.")
    return said


def _ranks_in_words(concentrated: list[int], amount: str) -> str:
    if len(concentrated) < 2:
        return "".join(f"\nRank {rank} owes more than half of its {amount} to one sequence." for rank in concentrated)
    ranks, more = ", ".join(map(str, concentrated[:_RANKS_NAMED])), len(concentrated) - _RANKS_NAMED
    ranks += f" and {more:,} more" if more > 0 else ""
    return f"\nRanks {ranks} each owe more than half of their {amount} to one sequence."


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
