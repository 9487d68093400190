"""Patterns as rules: of the sequences that hold one up to a cut, the share that hold all of it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..model.columns import CONFIDENCE, SUPPORT, UTILITY, Column
from ..model.limits import UNLIMITED
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from ..model.steps import PatternArray, opens_itemset, runs_from
from ..native import Array
from ..search.constraints import Constraints
from ..search.constraints.min_confidence import Confidence, most_holders
from ..search.matching.best_matches import MatchFinder
from ..writers.rows import spelled_patterns

_PER_THREAD = 500  # antecedents, at least


def confidence_column(ranking: Ranking) -> Column:
    owners, lengths = _cuts(ranking.patterns)
    is_last = np.diff(owners, append=-1) != 0
    holders = _holders(ranking, owners[is_last], lengths[is_last], UNLIMITED)
    return CONFIDENCE.holding(ranking.columns[SUPPORT.name].values / holders)


def rules_of(ranking: Ranking) -> Sheet:
    owners, lengths = _cuts(ranking.patterns)
    supports = ranking.columns[SUPPORT.name].values[owners].astype(np.int64)
    most = most_holders(Confidence.of(ranking.settings.get("min_confidence", 0)), supports)
    holders = _holders(ranking, owners, lengths, most)
    owners, lengths, supports, holders = (each[holders <= most] for each in (owners, lengths, supports, holders))
    whole, utility = ranking.patterns.take(owners), ranking.columns[UTILITY.name]
    parts = {
        "before": PatternArray(whole.steps, whole.firsts, lengths),
        "after": PatternArray(whole.steps, whole.firsts + lengths, whole.lengths - lengths),
    }
    return Sheet(
        "rules",
        {name: list(spelled_patterns(part, ranking.db.items)) for name, part in parts.items()},
        [utility.holding(utility.values[owners]), SUPPORT.holding(supports), CONFIDENCE.holding(supports / holders)],
        ranking.partial_marks,
    )


def _cuts(patterns: PatternArray) -> tuple[Array, Array]:
    """For each place between two elements: its pattern, and the number of steps before it."""
    owners, places = np.repeat(np.arange(len(patterns)), patterns.lengths), runs_from(patterns.firsts, patterns.lengths)
    lengths = places - patterns.firsts[owners]
    is_cut = (opens_itemset(patterns.steps[places]) == 1) & (lengths > 0)
    return owners[is_cut], lengths[is_cut]


def _holders(ranking: Ranking, owners: Array, lengths: Array, most: Array | int) -> Array:
    """The support of each antecedent, or anything above its `most`. One that many patterns share is counted once."""
    antecedents = PatternArray(ranking.patterns.steps, ranking.patterns.firsts[owners], lengths)
    numbers: dict[bytes, int] = {}
    number_of = np.array([numbers.setdefault(steps.tobytes(), len(numbers)) for steps in antecedents], np.intp)
    examples, limits, holders = np.zeros((3, len(numbers)), np.int64)
    examples[number_of] = np.arange(len(number_of))
    np.maximum.at(limits, number_of, most)
    match_limits = Constraints(ranking.settings).limits_in(ranking.db)
    threads = min(ranking.stats.threads, len(numbers) // _PER_THREAD + 1)

    def count(thread: int) -> None:
        share = slice(thread, None, threads)
        holders[share] = MatchFinder(ranking.db, match_limits).supports(
            antecedents.take(examples[share]), limits[share]
        )

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(count, range(threads)))
    return holders[number_of]
