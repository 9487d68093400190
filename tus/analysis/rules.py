"""Patterns as rules: of the sequences that hold one up to a cut, the share that hold all of it."""

import numpy as np

from ..model.columns import AVERAGE, CONFIDENCE, OCCASIONS, SUPPORT, TOTAL, UTILITY, Column
from ..model.extensions import PatternArray, opens_itemset, runs_from
from ..model.limits import UNLIMITED
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from ..native import Array
from ..search.constraints import Constraints
from ..search.constraints.min_confidence import Confidence, most_holders
from ..search.matching.best_matches import MatchFinder
from ..writers.rows import spelled_patterns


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
    whole, kinds = ranking.patterns.take(owners), (UTILITY, OCCASIONS, TOTAL, AVERAGE)
    shown = [ranking.columns[kind.name] for kind in kinds if kind.name in ranking.columns]
    parts = {
        "before": PatternArray(whole.extensions, whole.firsts, lengths),
        "after": PatternArray(whole.extensions, whole.firsts + lengths, whole.lengths - lengths),
    }
    return Sheet(
        "rules",
        {name: spelled_patterns(part, ranking.db.items) for name, part in parts.items()},
        [
            *(each.holding(each.values[owners]) for each in shown),
            SUPPORT.holding(supports),
            CONFIDENCE.holding(supports / holders),
        ],
        ranking.partial_marks,
    )


def _cuts(patterns: PatternArray) -> tuple[Array, Array]:
    """For each place between two elements: its pattern, and the number of extensions before it."""
    owners, places = np.repeat(np.arange(len(patterns)), patterns.lengths), runs_from(patterns.firsts, patterns.lengths)
    lengths = places - patterns.firsts[owners]
    is_cut = (opens_itemset(patterns.extensions[places]) == 1) & (lengths > 0)
    return owners[is_cut], lengths[is_cut]


def _holders(ranking: Ranking, owners: Array, lengths: Array, most: Array | int) -> Array:
    """The support of each antecedent, or anything above its `most`. One that many patterns share is counted once."""
    antecedents = PatternArray(ranking.patterns.extensions, ranking.patterns.firsts[owners], lengths)
    numbers: dict[bytes, int] = {}
    number_of = np.array(
        [numbers.setdefault(extensions.tobytes(), len(numbers)) for extensions in antecedents], np.intp
    )
    examples, limits = np.zeros((2, len(numbers)), np.int64)
    examples[number_of] = np.arange(len(number_of))
    np.maximum.at(limits, number_of, most)
    finder = MatchFinder(ranking.db, Constraints(ranking.settings).limits_in(ranking.db))
    return finder.supports(antecedents.take(examples), limits, ranking.stats.threads)[number_of]
