"""Gathers what a page says of a list: its conditions, what it covers, and each pattern's sequences and steps."""

import math
from collections.abc import Callable, Hashable
from itertools import islice

import numpy as np

from ..model.columns import EXCESS, SCORE
from ..model.database import QDatabase
from ..model.findings import Profile, Report, Wording, Worth
from ..model.origin import Terms
from ..model.ranking import Ranking
from ..native import clock
from ..search.constraints import Constraints
from ..search.matching.best_matches import Matches
from ..search.measures import Measure, declared
from .coverage import cautions_of, finder_for, is_concentrated, summarise
from .progression import Progression
from .rules import has_basket_rules

_PROFILED = 1000  # patterns; each needs a pass over the data
_AT_ONCE = 25  # of those, between two looks for Ctrl-C
_SECONDS_WHEN_STOPPED = 2  # a scheduler that has sent SIGTERM soon kills
_MAIN_SEQUENCES = 5
_LEAST_STEPS, _FURTHER_STEPS = 8, 3000  # of each pattern, and of a whole page, where each takes half a kilobyte


def report_of(ranking: Ranking, is_interrupted: Callable[[], bool]) -> Report:
    rules = Constraints(ranking.settings)
    reach = rules.reach_in_words(Terms.of(ranking.data_facts))
    report = Report(ranking, _wording(ranking), _conditions(ranking), reach, cautions_of(ranking), None, [])
    if not (ranking.has_data and len(ranking)):
        return report
    progression, matches, spare_steps = Progression(ranking.db, rules.limits_in(ranking.db)), [], _FURTHER_STEPS
    finder, of_occasions = finder_for(ranking, progression.finder), progression.finder.of_occasions()
    deadline = clock() + (_SECONDS_WHEN_STOPPED if ranking.is_interrupted else math.inf)
    for first in range(0, min(len(ranking), _PROFILED), _AT_ONCE):
        if is_interrupted() or clock() > deadline:
            break
        patterns = ranking.patterns.take(slice(first, first + _AT_ONCE))
        occasions = of_occasions.sums(patterns, ranking.stats.threads)
        for pattern, count, total in zip(
            patterns, occasions.matches.tolist(), occasions.utilities.tolist(), strict=True
        ):
            matches.append(found := finder.matches(pattern))
            steps = list(islice(progression.steps(pattern, found), _LEAST_STEPS + spare_steps))
            spare_steps -= max(len(steps) - _LEAST_STEPS, 0)
            worth, main = Worth(int(found.shares.sum()), count, total), _main_sequences(ranking.db, found)
            report.profiles.append(Profile(worth, main, steps, is_concentrated(ranking, found)))
    return report._replace(summary=summarise(ranking, len(matches), matches) if matches else None)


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
    """On other data than was mined, only the rules for matches still hold."""
    settings, terms = ranking.settings, Terms.of(ranking.data_facts)
    if ranking.is_carried_over:
        return Constraints(Constraints(settings).match_rules).in_words(terms)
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


def _main_sequences(db: QDatabase, found: Matches) -> list[tuple[Hashable, int]]:
    sequences, shares = found.by_sequence()
    if db.origin.weight is not None and len(sequences):
        firsts = np.flatnonzero(np.diff(np.searchsorted(db.copy_start, sequences, "right"), prepend=0))
        sequences, shares = sequences[firsts], np.add.reduceat(shares, firsts)
    places = np.argsort(-shares, kind="stable")[:_MAIN_SEQUENCES]
    return list(zip(db.names_of(sequences[places]).tolist(), shares[places].tolist(), strict=True))
