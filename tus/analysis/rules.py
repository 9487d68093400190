"""Patterns as rules: of the sequences that hold one up to a cut, the share that hold all of it.

What is bought together gives basket rules: of the baskets with all items but one, the share that have that one too.
"""

from dataclasses import replace

import numpy as np

from ..model.baselines import TOGETHER
from ..model.columns import AVERAGE, CONFIDENCE, OCCASIONS, SUPPORT, TOTAL, UTILITY, Column
from ..model.extensions import S_CONCATENATION, PatternArray, item_of, make_extension, opens_itemset, runs_from
from ..model.limits import UNLIMITED
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from ..native import Array
from ..search.constraints import Constraints
from ..search.constraints.min_confidence import Confidence, most_holders
from ..search.sums import holders_of, summed_columns
from ..writers.rows import spelled_patterns

BASKET_CONFIDENCE = replace(
    CONFIDENCE, meaning="the share of the steps with all of its items but one that have that one too, at its highest."
)


def has_basket_rules(ranking: Ranking) -> bool:
    return ranking.settings.get("against") in TOGETHER and not ranking.has_retired_test


def confidence_column(ranking: Ranking) -> Column:
    if has_basket_rules(ranking):
        owners, _, _, others = _basket_parts(ranking)
        np.minimum.at(fewest := np.full(len(ranking), UNLIMITED), owners, others)
        return BASKET_CONFIDENCE.holding(_share(ranking.columns[OCCASIONS.name].values, fewest))
    holders = _holders(ranking, ranking.patterns.antecedents(), UNLIMITED)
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
        whole = ranking.patterns.take(owners)
        before = replace(whole, lengths=lengths)
        holders = _holders(ranking, before, most_holders(least, counts[owners]))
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
    (baskets,) = summed_columns(ranking.db, Constraints({}).limits_in, before, [OCCASIONS], ranking.stats.threads)
    return owners, before, after, baskets.values


def _cuts(patterns: PatternArray) -> tuple[Array, Array]:
    """For each place between two elements: its pattern, and the number of extensions before it."""
    owners, places = np.repeat(np.arange(len(patterns)), patterns.lengths), runs_from(patterns.firsts, patterns.lengths)
    lengths = places - patterns.firsts[owners]
    is_cut = (opens_itemset(patterns.extensions[places]) == 1) & (lengths > 0)
    return owners[is_cut], lengths[is_cut]


def _holders(ranking: Ranking, antecedents: PatternArray, most: Array | int) -> Array:
    return holders_of(ranking.db, Constraints(ranking.settings).limits_in, antecedents, most, ranking.stats.threads)
