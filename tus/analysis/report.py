"""Gathers what a page says of a list: its conditions, what it covers, and each pattern's sequences and steps."""

from itertools import islice

import numpy as np

from ..model.columns import EXCESS, SCORE
from ..model.findings import Profile, Report, Wording, Worth
from ..model.origin import Terms
from ..model.ranking import Ranking
from ..native import Array
from ..search.constraints import Constraints
from ..search.matching.best_matches import Matches
from ..search.measures import Measure, declared
from .coverage import cautions_of, finder_for, is_concentrated, summarise
from .progression import Progression
from .rules import has_basket_rules

_PROFILED = 1000  # patterns; each needs a pass over the data
_MAIN_SEQUENCES, _STEPS = 5, 8


def report_of(ranking: Ranking) -> Report:
    conditions, wording, cautions = _conditions(ranking), _wording(ranking), cautions_of(ranking)
    if not (ranking.has_data and len(ranking)):
        return Report(ranking, wording, conditions, cautions, None, [])
    progression = Progression(ranking.db, Constraints(ranking.settings).limits_in(ranking.db))
    patterns, threads = ranking.patterns.take(slice(_PROFILED)), ranking.stats.threads
    occasions = progression.finder.of_occasions().sums(patterns, threads)
    matches = list(map(finder_for(ranking, progression.finder).matches, patterns))
    profiles = [
        _profile(ranking, progression, pattern, found, Worth(int(found.shares.sum()), count, total))
        for pattern, found, count, total in zip(
            patterns, matches, occasions.matches.tolist(), occasions.utilities.tolist(), strict=True
        )
    ]
    return Report(ranking, wording, conditions, cautions, summarise(ranking, _PROFILED, matches), profiles)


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


def _profile(ranking: Ranking, progression: Progression, pattern: Array, found: Matches, worth: Worth) -> Profile:
    sequences, shares = found.by_sequence()
    places = np.argsort(-shares, kind="stable")[:_MAIN_SEQUENCES]
    main = list(zip(progression.db.names_of(sequences[places]).tolist(), shares[places].tolist(), strict=True))
    steps = list(islice(progression.steps(pattern, found), _STEPS))
    return Profile(worth, main, steps, is_concentrated(ranking, found))
