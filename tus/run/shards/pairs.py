"""What is bought together in a sharded log, for pairs.

An excess does not add up over shards, but the sums behind it do. The items are ranked by the most that a pair of theirs
can earn. Each pass adds up the pairs of some more items with those ranked above, until no further pair can be listed.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from ...model.baselines import ITEMS
from ...model.columns import EXCESS
from ...model.database import QDatabase
from ...model.extensions import I_CONCATENATION, S_CONCATENATION, PatternArray, make_extension
from ...model.limits import UNLIMITED
from ...model.ranking import Ranking, Stats
from ...model.shards import Shard, ShardedData
from ...native import Array
from ...search.constraints.min_confidence import Confidence, most_holders
from ...search.core.problem import Question
from ...search.findings.finding import VERDICT, Finding
from ...search.findings.pair_sums import PAIR, Block, ItemSums, evidence_of, item_sums, pair_sums
from ...search.findings.significance import least_evidence
from ...search.findings.together import occasions_needed
from ...search.toplist.top_list import Goal
from .best import Best
from .stop import Stop, stop_for

PAIRS_AT_ONCE = 4_000_000
_FIRST_PASS = 8  # it takes this part of as many, since the best pairs are among the first and small sums travel quickly


def pairs_in_shards(
    db: ShardedData, finding: Finding, question: Question, goal: Goal, confidence: Any, seconds: float
) -> Ranking:
    """`question` is that of the log's outline, and has the `min_support` and the format of the whole."""
    format, is_pooled = question.scoring.format, finding.settings["against"] == ITEMS
    best, needed = Best(goal, format, VERDICT), least_evidence(len(db.items), finding.tests.alpha, 2)[2:3]
    with stop_for(db, seconds) as stop:
        sums = reduce(_added, db.over_shards(partial(item_sums, is_pooled)))
        least = int(occasions_needed(needed, max(sums.largest_cell, sums.pooled_sizes.max()))[0])
        finding.has_too_few_sequences = db.totals.itemsets < min(least, db.totals.events)
        least = max(least, question.cutoffs.min_support)
        order, widths = _ranked(question, sums, least)
        ranks, starts, done = np.full(len(db.items), UNLIMITED), np.append(0, np.cumsum(widths)), 1
        ranks[order] = np.arange(len(order))
        while True:
            bounds = sums.reach[order[done:]] * format.denominator
            best.limit_missing(int(bounds.max(initial=0)))
            if best.bound is None:
                break
            room = starts[done] + PAIRS_AT_ONCE // (_FIRST_PASS if done == 1 else 1)
            end = np.clip(np.searchsorted(starts, room, "right") - 1, done + 1, done + (bounds >= best.least).sum())
            block = Block(ranks, order[done:end], starts[done : end + 1] - starts[done])
            if (pairs := _summed(db, partial(pair_sums, is_pooled, block), block, stop)) is None:
                break
            places = np.flatnonzero(
                (pairs["occasions"] >= pairs["expected"].clip(least))
                & (pairs["support"] >= question.cutoffs.min_support)
                & (pairs["total"] * format.denominator >= best.threshold)
            )
            rows = np.searchsorted(block.starts, places, "right") - 1
            items = np.sort([block.items[rows], order[places - block.starts[rows]]], axis=0)
            verdicts = _verdicts(pairs[places], items, sums, format.denominator)
            passes = (verdicts["evidence"] >= needed) & (verdicts["score"] >= best.threshold)
            passes &= sums.baskets[items].min(axis=0) <= most_holders(
                Confidence.of(confidence or 0), verdicts["occasions"]
            )
            if 0 < goal.rank < np.count_nonzero(passes):
                passes &= verdicts["score"] >= np.sort(verdicts["score"][passes])[-goal.rank]
            extensions = make_extension(items.T[passes], np.array([S_CONCATENATION, I_CONCATENATION]))
            best.add(PatternArray.of(list(extensions)), verdicts[passes])
            done = int(end)
    work = Stats(0, done, db.totals.events, 1, (), int(starts[min(done, len(order))]))
    return best.ranking(db, partial(finding.columns_of, format), EXCESS.name, work, stop.is_interrupted)


def _added(one: ItemSums, other: ItemSums) -> ItemSums:
    return ItemSums._make([*map(np.add, one[:-1], other[:-1], strict=True), max(one.largest_cell, other.largest_cell)])


def _ranked(question: Question, sums: ItemSums, least_baskets: int) -> tuple[Array, Array]:
    """The items that can be in a listed pair, and with how many of the first each is paired."""
    required, is_allowed = sorted(question.required), sums.baskets >= least_baskets
    is_allowed[list(question.excluded)] = False
    if len(required) > 2 or not is_allowed[required].all():
        required, is_allowed[:] = [], False
    is_allowed[required] = False
    others = np.flatnonzero(is_allowed & (len(required) < 2))
    order = np.concatenate([np.array(required, np.int64), others[np.argsort(-sums.reach[others], kind="stable")]])
    return order, np.arange(len(order)).clip(0, 1 if required else None)


def _summed(db: ShardedData, work: Callable[[QDatabase], Array], block: Block, stop: Stop) -> Array | None:
    """None if the run was stopped."""
    sums = np.zeros(block.starts[-1], PAIR)
    for part in db.runner.results([partial(_unless, stop, work, shard, db.outline) for shard in db.shards], "pairing"):
        if part is None:
            return None
        for name in PAIR.names or ():
            sums[name] += part[name]
    return sums


def _unless(stop: Stop, work: Callable[[QDatabase], Array], shard: Shard, outline: QDatabase) -> Array | None:
    return None if stop.is_set() else work(shard.loaded(outline))


def _verdicts(pairs: Array, items: Array, sums: ItemSums, denominator: int) -> Array:
    verdicts = np.zeros(len(pairs), VERDICT)
    verdicts["evidence"] = evidence_of(pairs, items[0].copy(), items[1].copy(), sums)
    for name in ("occasions", "total", "support"):
        verdicts[name] = pairs[name]
    verdicts["score"] = np.rint(
        pairs["total"].astype(float) * denominator * (1 - pairs["expected"] / pairs["occasions"])
    )
    verdicts["baseline"] = pairs["total"] * denominator - verdicts["score"]
    verdicts["lift"] = pairs["occasions"] / pairs["expected"]
    return verdicts
