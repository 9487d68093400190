"""How much of the data a list covers."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..model.amounts import to_number, to_text
from ..model.baselines import BASELINES, ORDER
from ..model.columns import TOTAL, UTILITY
from ..model.database import QDatabase
from ..model.errors import counted
from ..model.extensions import PatternArray
from ..model.findings import Summary
from ..model.origin import ONE_SEQUENCE, origin_in
from ..model.ranking import Ranking
from ..native import Array
from ..search.constraints import Constraints
from ..search.core.problem import Question
from ..search.matching.best_matches import Matches, MatchFinder

_NEARLY_ALL = 0.9
_RANKS_NAMED = 10


def amount_in(ranking: Ranking) -> str | None:
    """The column that one sequence could dominate."""
    return next((kind.name for kind in (UTILITY, TOTAL) if kind.name in ranking.columns), None)


def is_concentrated(ranking: Ranking, amount: int, largest: int) -> bool:
    """Whether one sequence, with the `largest` share, gives more than half of a pattern's amount."""
    return bool(amount_in(ranking) and len(ranking.db) > 1 and amount > 0 and largest > amount // 2)


class Covering(NamedTuple):
    """What a shard must know of a list to say what that covers."""

    patterns: PatternArray
    constraints: Constraints
    is_by_occasions: bool  # a list that shows no utility has nothing to do with best matches
    ranks: range
    whole_list: PatternArray | None  # as in `Ranking`

    @classmethod
    def of(cls, ranking: Ranking, top: int) -> Covering:
        patterns, constraints = ranking.patterns.take(slice(top)), Constraints(ranking.settings)
        return cls(patterns, constraints, UTILITY.name not in ranking.columns, ranking.ranks[:top], ranking.whole_list)


class Cover(NamedTuple):
    """Of one shard, with amounts in units."""

    amounts: Array  # by pattern
    largest: Array  # by pattern: one sequence's share
    utility: int  # of the events that any pattern uses
    sequences: int
    gains: float  # that utility before losses
    two_largest: Array  # shares of those gains


def _spent(covering: Covering, db: QDatabase) -> Iterator[Matches]:
    """The events that each pattern of a diverse list has used. For a part of one, the patterns above it come first."""
    from ..run.diverse import Remainder

    assert covering.whole_list is not None
    left = Remainder(Question(db, covering.constraints.limits_in(db)))
    for rank, pattern in enumerate(covering.whole_list.take(slice(max(covering.ranks, default=0))), 1):
        spent = left.spend(pattern)
        if rank in covering.ranks:
            yield spent


def cover_in(covering: Covering, db: QDatabase, matches: Iterable[Matches] | None = None) -> Cover:
    """`matches` are those of each pattern, if they are at hand."""
    is_used, is_held, figures = np.zeros(len(db.entries), bool), np.zeros(len(db), bool), []
    if matches is None:
        finder = MatchFinder(db, covering.constraints.limits_in(db))
        matches = map((finder.of_occasions() if covering.is_by_occasions else finder).matches, covering.patterns)
    for found in matches:
        figures.append((found.shares.sum(), found.by_sequence()[1].max(initial=0)))
        if covering.whole_list is None:
            is_used[found.entries] = is_held[found.sequences] = True
    for spent in (
        () if covering.whole_list is None else _spent(covering._replace(ranks=covering.ranks[: len(figures)]), db)
    ):
        is_used[spent.entries] = is_held[spent.sequences] = True
    used, (amounts, largest) = db.entries.compress(is_used), np.array(figures, np.int64).reshape(-1, 2).T
    by_sequence = np.bincount(db.first_itemsets()[used["itemset"]], used["utility"].clip(0), minlength=2)
    two_largest = np.partition(by_sequence, -2)[-2:].copy()
    return Cover(
        amounts, largest, int(used["utility"].sum()), int(is_held.sum()), float(by_sequence.sum()), two_largest
    )


def summarise(ranking: Ranking, top: int) -> Summary:
    return summary_of(ranking, list(ranking.db.over_shards(partial(cover_in, Covering.of(ranking, top)))))


def summary_of(ranking: Ranking, covers: list[Cover]) -> Summary:
    amounts, largest = np.sum([each.amounts for each in covers], 0), np.max([each.largest for each in covers], 0)
    figures = zip(ranking.ranks, amounts.tolist(), largest.tolist(), strict=False)
    db, concentrated = ranking.db, [rank for rank, *each in figures if is_concentrated(ranking, *each)]
    utility, sequences = sum(each.utility for each in covers), sum(each.sequences for each in covers)
    utility_share, sequence_share = utility / max(db.totals.gains, 1), sequences / max(len(db), 1)
    subject = "The list" if len(amounts) == len(ranking) else f"The top {len(amounts):,} of the list"
    of_whole = "the whole before losses" if db.totals.losses else "the whole"
    text = (
        f"{subject} covers a utility of {to_text(utility, db.decimals)} ({utility_share:.1%} of {of_whole}), "
        f"counting each event once, in {counted(sequences, 'sequence')} ({sequence_share:.1%})."
    )
    if db.origin.is_undivided and not db.origin.session:
        text += f"\n{ONE_SEQUENCE}"
    elif amount := amount_in(ranking):
        text += _ranks_in_words(concentrated, amount) if sequences > 1 else ""
        text += _concentration(covers, sequences)
    text += "".join(f"\n{caution}" for caution in cautions_of(ranking))
    return Summary(to_number(utility, db.decimals), utility_share, sequences, sequence_share, text, ranking.whole_lift)


def cautions_of(ranking: Ranking) -> list[str]:
    """What else a finding may be."""
    said = []
    if ranking.whole_lift is not None:
        said.append(
            f"The whole data has a lift of {ranking.whole_lift:.2f}, so a lift near that says nothing of a pattern."
        )
    against = ranking.settings.get("against")
    if against == ORDER:
        said.append("A finding can be a trend, or a rhythm: what comes at regular intervals takes turns with the rest.")
        if "first" in ranking.data_facts:
            said.append("It can be the calendar too: what is in season early comes before what is in season late.")
    # The facts come last, since they take a checksum of the data.
    if "alpha" in ranking.settings and against not in BASELINES and origin_in(ranking.data_facts).has_related_sessions:
        said.append("The p-values are too small, since they take each of someone's sessions for new evidence.")
    return said


def _ranks_in_words(concentrated: list[int], amount: str) -> str:
    if len(concentrated) < 2:
        return "".join(f"\nRank {rank} owes more than half of its {amount} to one sequence." for rank in concentrated)
    ranks, more = ", ".join(map(str, concentrated[:_RANKS_NAMED])), len(concentrated) - _RANKS_NAMED
    ranks += f" and {more:,} more" if more > 0 else ""
    return f"\nRanks {ranks} each owe more than half of their {amount} to one sequence."


def _concentration(covers: list[Cover], sequences: int) -> str:
    """A line that says so if one or two sequences give nearly all, or nothing."""
    largest = np.sort(np.concatenate([each.two_largest for each in covers]))[-2:]
    second, first = largest / max(sum(each.gains for each in covers), 1)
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
