"""Patterns as rules: of the sequences that hold one up to a cut, the share that hold all of it.

What is bought together gives basket rules: of the baskets with all items but one, the share that have that one too.
"""

from dataclasses import replace

import numpy as np

from ..model.columns import AVERAGE, CONFIDENCE, OCCASIONS, SUPPORT, TOTAL, UTILITY, Column
from ..model.extensions import S_CONCATENATION, PatternArray, item_of, make_extension, opens_itemset, runs_from
from ..model.limits import UNLIMITED
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from ..native import Array
from ..search.constraints import Constraints
from ..search.constraints.min_confidence import Confidence, most_holders
from ..search.matching.best_matches import MatchFinder
from ..search.state import MatchLimits
from ..writers.rows import spelled_patterns

BASKET_CONFIDENCE = replace(
    CONFIDENCE, meaning="the share of the steps with all of its items but one that have that one too, at its highest."
)


def has_basket_rules(ranking: Ranking) -> bool:
    return ranking.settings.get("against") in ("baskets", "items") and not ranking.has_retired_test


def confidence_column(ranking: Ranking) -> Column:
    if has_basket_rules(ranking):
        owners, _, _, others = _basket_parts(ranking)
        np.minimum.at(fewest := np.full(len(ranking), UNLIMITED), owners, others)
        return BASKET_CONFIDENCE.holding(_share(ranking.columns[OCCASIONS.name].values, fewest))
    owners, lengths = _cuts(ranking.patterns)
    is_last = np.diff(owners, append=-1) != 0
    holders = _holders(ranking, owners[is_last], lengths[is_last], UNLIMITED)
    return CONFIDENCE.holding(_share(ranking.columns[SUPPORT.name].values, holders))


def _share(parts: Array, wholes: Array) -> Array:
    """NaN where data has none of the whole, as other data than was mined may."""
    return parts / np.where(wholes > 0, wholes, np.nan)


def rules_of(ranking: Ranking) -> Sheet:
    is_by_baskets = has_basket_rules(ranking)
    counts = ranking.columns[OCCASIONS.name if is_by_baskets else SUPPORT.name].values.astype(np.int64)
    # A list keeps its rules on other data, to show how they fare there.
    least = Confidence.of(0 if ranking.is_carried_over else ranking.settings.get("min_confidence", 0))
    if is_by_baskets:
        owners, before, after, holders = _basket_parts(ranking)
    else:
        owners, lengths = _cuts(ranking.patterns)
        whole, holders = (
            ranking.patterns.take(owners),
            _holders(ranking, owners, lengths, most_holders(least, counts[owners])),
        )
        before = replace(whole, lengths=lengths)
        after = replace(whole, firsts=whole.firsts + lengths, lengths=whole.lengths - lengths)
    kept = np.flatnonzero(holders <= most_holders(least, counts[owners]))
    kinds, owners = (UTILITY, OCCASIONS, TOTAL, AVERAGE, SUPPORT), owners[kept]
    shown = [ranking.columns[kind.name] for kind in kinds if kind.name in ranking.columns]
    confidences = CONFIDENCE.holding(_share(counts[owners], holders[kept]))
    return Sheet(
        "rules",
        {
            name: spelled_patterns(part.take(kept), ranking.db.items)
            for name, part in (("before", before), ("after", after))
        },
        [*(each.holding(each.values[owners]) for each in shown), confidences],
        ranking.partial_marks,
    )


def _basket_parts(ranking: Ranking) -> tuple[Array, PatternArray, PatternArray, Array]:
    """For each item of each element: its pattern, the other items, that item, and the baskets with the others."""
    packed = ranking.patterns.packed()
    owners, places = np.repeat(np.arange(len(packed)), packed.lengths), np.arange(len(packed.extensions))
    members = runs_from(packed.firsts[owners], packed.lengths[owners])
    others, lengths = (
        packed.extensions[members[members != np.repeat(places, packed.lengths[owners])]],
        packed.lengths[owners] - 1,
    )
    before = PatternArray(others, np.cumsum(lengths) - lengths, lengths)
    others[before.firsts] = make_extension(item_of(others[before.firsts]), S_CONCATENATION)
    after = PatternArray(make_extension(item_of(packed.extensions), S_CONCATENATION), places, np.ones_like(places))
    finder = MatchFinder(ranking.db, MatchLimits()).of_occasions()
    return owners, before, after, finder.sums(before, ranking.stats.threads).matches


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
