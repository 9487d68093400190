"""Findings as users ask for them, and a list's figures on other data."""

from dataclasses import replace
from typing import Any

import numpy as np

from .database import read
from .model.columns import AVERAGE, GAIN, OCCASIONS, SCORE, SUPPORT, TOTAL, UTILITY, Averages, Column, Exact
from .model.database import QDatabase
from .model.errors import InputError
from .model.extensions import PatternArray, item_of
from .model.outcomes import Outcomes
from .model.ranking import Ranking, columns_of
from .model.shards import ShardedData, needs_memory
from .model.signatures import options_of
from .model.subsets import named_apart, refuse_other_case
from .readers.outcomes import outcomes_in
from .search.constraints import Constraints
from .search.core.problem import prepare
from .search.core.worker import Worker
from .search.findings import Asked, finding_of
from .search.findings.alignment import shares_a_name
from .search.findings.finding import Finding
from .search.sums import summed_columns
from .search.toplist.top_list import Goal, TopList


def outcomes_of(db: QDatabase, outcome: Any) -> Outcomes:
    return outcomes_in(db, outcome, options_of(read))


def finding_for(db: QDatabase, asked: dict[str, Any]) -> Finding:
    """`asked` has the keywords of `tus.mine` that are given."""
    outcomes = outcomes_of(db, asked["outcome"]) if "outcome" in asked else None
    return finding_of(db, Asked(**asked | {"outcome": outcomes}))


def known_of(finding: Finding, source: QDatabase, asked: dict[str, Any]) -> dict[str, Any]:
    """What a list of findings knows beyond its search."""
    too_few = finding.has_too_few_sequences and finding.list_size is None
    return {
        "db": source if isinstance(source, ShardedData) else finding.db,
        "source": named_apart(source, asked.get("against")),
        "asked": asked,
        "whole_lift": finding.whole_lift,
        "has_too_few_sequences": too_few,
    }


def carried_over(ranking: Ranking, other: QDatabase, given: dict[str, Any]) -> Ranking:
    """The same patterns in the same order, with their figures on other data. `given` has a new baseline or outcome."""
    if ranking.ranked_by == SCORE.name:
        raise InputError("on cannot work out a measure of your own: use transform")
    if wrong := [name for name in given if name not in ranking.settings]:
        raise InputError(f"the list was mined without {wrong[0]}, and so on takes none")
    listed = [ranking.db.items[code] for code in (ranking.whole_list or ranking.patterns).used_items()]
    refuse_other_case(listed, ranking.db, other, "the other data")
    outcome = ranking.settings.get("outcome", {})
    db = other.with_items(listed if isinstance(outcome, dict) else [*listed, outcome])
    patterns = _recoded(ranking.patterns, ranking.db, db, len(other.items))
    constraints = Constraints(Constraints(ranking.settings).on_matches)
    settings = ranking.settings | {"mined_from": ranking.settings.get("mined_from", ranking.data_facts)}
    known: dict[str, Any] = {"db": db, "source": other}
    if isinstance(db, ShardedData) and ("alpha" in settings or ranking.ranked_by == GAIN.name):
        raise needs_memory("on, for findings or a diverse list,")
    if "alpha" in settings:
        finding = finding_for(db, asked := _asked_again(ranking, db, given))
        finding.list_size = len(ranking)
        columns = _finding_columns(finding, constraints, patterns)
        known, settings = known_of(finding, other, asked), settings | finding.settings
    else:
        columns = _plain_columns(ranking, db, constraints, patterns)
    if ranking.ranked_by == GAIN.name:
        if ranking.whole_list is None:
            raise InputError("this part of a diverse list lacks the patterns above it, on which its gains depend")
        known["whole_list"] = _recoded(ranking.whole_list, ranking.db, db, len(other.items))
        columns.append(_gains(known["whole_list"], ranking.ranks, db, constraints))
    cleared: dict[str, Any] = dict.fromkeys(("tie_score", "bound_score", "exact_up_to", "stored_facts", "sliced_from"))
    return replace(
        ranking, patterns=patterns, columns=columns_of(patterns, *columns), settings=settings, **cleared, **known
    )


def _recoded(patterns: PatternArray, old: QDatabase, new: QDatabase, known_items: int) -> PatternArray:
    """A pattern with an item that the data lacks matches nothing, and keeps the order of its items."""
    codes, packed = new.codes_of(old.items), patterns.packed()
    recoded, items = packed.recoded(codes), codes[item_of(packed.extensions)]
    owners = np.repeat(np.arange(len(packed)), packed.lengths)
    is_lacking = np.isin(owners, owners[items >= known_items])
    recoded.extensions[is_lacking] = (packed.extensions + 2 * (items - item_of(packed.extensions)))[is_lacking]
    return recoded


def _asked_again(ranking: Ranking, db: QDatabase, given: dict[str, Any]) -> dict[str, Any]:
    stored = {name: ranking.settings[name] for name in Asked._fields if name in ranking.settings}
    asked = stored | (ranking.asked or {}) | given
    for name in ("against", "outcome"):
        if isinstance(stored.get(name), dict) and asked[name] is stored[name]:
            raise InputError(f"a stored result does not hold its {name}: give it to on as {name}=")
    against = asked.get("against")
    if asked.get("paired") and isinstance(against, QDatabase) and not shares_a_name(db, against):
        raise InputError("paired: the baseline has none of these sequences. Give on their own, as against=")
    if stored.get("against") != "order" and not ranking.asked:
        asked.pop("seed", None)  # of a release that shuffled baskets
    return asked


def _finding_columns(finding: Finding, constraints: Constraints, patterns: PatternArray) -> list[Column]:
    question = finding.question_of(constraints)
    problem = prepare(question, Goal())
    sizes = problem.sizes._replace(longest=max(problem.sizes.longest, int(patterns.lengths.max(initial=0))))
    assert question.scoring.columns is not None
    return question.scoring.columns(Worker(problem._replace(sizes=sizes), TopList(Goal())), patterns)


def _plain_columns(ranking: Ranking, db: QDatabase, constraints: Constraints, patterns: PatternArray) -> list[Column]:
    kinds = [kind for kind in (SUPPORT, UTILITY, OCCASIONS, TOTAL) if kind.name in ranking.columns]
    columns = summed_columns(db, constraints.limits_in, patterns, kinds, ranking.stats.threads)
    if ranking.ranked_by == AVERAGE.name:
        utilities = next(each.values for each in columns if each.name == UTILITY.name)
        format = Averages(db.decimals, int(patterns.lengths.max(initial=1)))
        figures = zip(utilities.tolist(), patterns.lengths.tolist(), strict=True)
        columns.append(AVERAGE.holding([utility * format.denominator // length for utility, length in figures], format))
    return columns


def _gains(whole_list: PatternArray, ranks: range, db: QDatabase, constraints: Constraints) -> Column:
    from .run.diverse import Remainder

    left = Remainder(constraints.question_of(db))
    gains = [int(left.spend(each).shares.sum()) for each in whole_list.take(slice(max(ranks, default=0)))]
    return GAIN.holding([gains[rank - 1] for rank in ranks], Exact(db.decimals))
