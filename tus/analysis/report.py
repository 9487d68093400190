"""Gathers what a page says of a list: its conditions, what it covers, and each pattern's sequences and steps."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import islice
from operator import add
from typing import NamedTuple

import numpy as np

from ..model.columns import EXCESS, SCORE
from ..model.database import QDatabase
from ..model.findings import Profile, Report, Wording, Worth
from ..model.origin import Terms
from ..model.ranking import Ranking
from ..model.shards import ShardedData
from ..native import clock
from ..search.constraints import Constraints
from ..search.matching.best_matches import Matches
from ..search.measures import Measure, declared
from .coverage import Cover, Covering, cautions_of, cover_in, is_concentrated, summary_of
from .progression import Progression, StepCounts, added_steps, steps_of
from .rules import has_basket_rules

_PROFILED = 1000  # patterns; each needs a pass over the data
_AT_ONCE = 25  # of those, between two looks for Ctrl-C
_SECONDS_WHEN_STOPPED = 2  # a scheduler that has sent SIGTERM soon kills
_MAIN_SEQUENCES = 5
_LEAST_STEPS, _FURTHER_STEPS = 8, 3000  # of each pattern, and of a whole page, where each takes half a kilobyte


def report_of(ranking: Ranking, is_interrupted: Callable[[], bool]) -> Report:
    constraints = Constraints(ranking.settings)
    reach = constraints.reach_in_words(Terms.of(ranking.data_facts))
    report = Report(ranking, _wording(ranking), _conditions(ranking), reach, cautions_of(ranking), None, [])
    if not (ranking.has_data and len(ranking)):
        return report
    covering, threads = Covering.of(ranking, _PROFILED), ranking.stats.threads
    deadline = clock() + (_SECONDS_WHEN_STOPPED if ranking.is_interrupted else math.inf)

    def is_stopped() -> bool:
        return is_interrupted() or clock() > deadline

    is_sharded = isinstance(ranking.db, ShardedData)  # then a pattern's details need every shard, and are all or none
    covers, details = list[Cover](), list[_Details]()
    for cover, own in ranking.db.over_shards(
        partial(_details_in, covering, threads, bool if is_sharded else is_stopped)
    ):
        details = list(map(_Details.plus, details, own, strict=True)) if covers else own
        covers.append(cover)
        if is_sharded and is_stopped():
            return report
    for (worth, main, counts), largest in zip(details, np.max([each.largest for each in covers], 0), strict=True):
        named, steps = [(name, share) for _, name, share in main], steps_of(counts, ranking.db.decimals)
        report.profiles.append(Profile(worth, named, steps, is_concentrated(ranking, worth.utility, largest)))
    return report._replace(summary=summary_of(ranking, covers) if details else None)


class _Contributor(NamedTuple):
    place: int  # in the log
    name: Hashable
    share: int  # with those of its copies under a weight


class _Details(NamedTuple):
    """Of one pattern in some shards."""

    worth: Worth
    main: list[_Contributor]
    steps: list[StepCounts]

    def plus(self, other: _Details) -> _Details:
        main = sorted([*self.main, *other.main], key=lambda each: (-each.share, each.place))[:_MAIN_SEQUENCES]
        return _Details(
            Worth(*map(add, self.worth, other.worth, strict=True)), main, added_steps(self.steps, other.steps)
        )


def _details_in(
    covering: Covering, threads: int, is_stopped: Callable[[], bool], db: QDatabase
) -> tuple[Cover, list[_Details]]:
    progression, details = Progression(db, covering.constraints.limits_in(db)), []
    of_occasions = progression.finder.of_occasions()
    finder = of_occasions if covering.is_by_occasions else progression.finder

    def matches() -> Iterator[Matches]:
        spare_steps = _FURTHER_STEPS
        for first in range(0, len(covering.patterns), _AT_ONCE):
            if is_stopped():
                return
            patterns = covering.patterns.take(slice(first, first + _AT_ONCE))
            _, counts, totals = (each.tolist() for each in of_occasions.sums(patterns, threads))
            for pattern, count, total in zip(patterns, counts, totals, strict=True):
                yield (found := finder.matches(pattern))
                steps = list(islice(progression.steps(pattern, found), _LEAST_STEPS + spare_steps))
                spare_steps -= max(len(steps) - _LEAST_STEPS, 0)
                details.append(
                    _Details(Worth(int(found.shares.sum()), count, total), _main_sequences(db, found), steps)
                )

    return cover_in(covering, db, matches()), details


def _wording(ranking: Ranking) -> Wording:
    if ranking.ranked_by != EXCESS.name:
        return Measure.words if ranking.ranked_by == SCORE.name else declared(ranking.ranked_by).words
    from ..search.findings import BeforeOutcome, Comparison, Together

    if ranking.has_retired_test:
        first = "accounts for {utility_worth}, an excess of {excess} over the {baseline} {elsewhere}"
        return Comparison.words._replace(first=first)
    return (
        BeforeOutcome if "outcome" in ranking.settings else Together if has_basket_rules(ranking) else Comparison
    ).words


def _conditions(ranking: Ranking) -> list[str]:
    """On other data than was mined, only the limits on matches still hold."""
    settings, terms = ranking.settings, Terms.of(ranking.data_facts)
    if ranking.is_carried_over:
        return Constraints(Constraints(settings).on_matches).in_words(terms)
    said = []
    if has_basket_rules(ranking) and "min_confidence" in settings:
        least, settings = 100 * settings["min_confidence"], settings | {"min_confidence": None}
        said.append(f"One of its items is in at least {least:.6g}% of the steps that have all the others.")
    if settings.get("alpha", 1) < 1 and not ranking.has_retired_test:
        said.append(
            f"It is beyond chance: the risk of any false finding here is at most {100 * settings['alpha']:.3g}%."
        )
    if settings.get("productive"):
        said.append("Each of its items matters: no shorter pattern explains it.")
    return [*Constraints(settings).in_words(terms), *said]


def _main_sequences(db: QDatabase, found: Matches) -> list[_Contributor]:
    sequences, shares = found.by_sequence()
    if db.origin.weight is not None and len(sequences):
        firsts = np.flatnonzero(np.diff(np.searchsorted(db.copy_start, sequences, "right"), prepend=0))
        sequences, shares = sequences[firsts], np.add.reduceat(shares, firsts)
    places = np.argsort(-shares, kind="stable")[:_MAIN_SEQUENCES]
    columns = db.places_of(sequences[places]), db.names_of(sequences[places]), shares[places]
    return list(map(_Contributor, *(each.tolist() for each in columns), strict=True))
