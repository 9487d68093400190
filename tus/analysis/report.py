"""Gathers what a page says of a list: its conditions, what it covers, and each pattern's sequences and steps."""

from itertools import islice

import numpy as np

from ..model.columns import SCORE
from ..model.findings import Profile, Report, Worth
from ..model.origin import Terms
from ..model.ranking import Ranking
from ..native import Array
from ..search.baseline import tests_in_words
from ..search.constraints import Constraints
from ..search.matching.best_matches import Matches
from ..search.measures import Measure, declared
from .coverage import finder_for, is_concentrated, summarise
from .progression import Progression

_PROFILED = 1000  # patterns; each needs a pass over the data
_MAIN_SEQUENCES, _STEPS = 5, 8


def report_of(ranking: Ranking) -> Report:
    conditions = Constraints(ranking.settings).in_words(Terms.of(ranking.data_facts))
    conditions += tests_in_words(ranking.settings)
    wording = Measure.words if ranking.ranked_by == SCORE.name else declared(ranking.ranked_by).words
    if not (ranking.has_data and len(ranking)):
        return Report(ranking, wording, conditions, None, [])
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
    return Report(ranking, wording, conditions, summarise(ranking, _PROFILED, matches), profiles)


def _profile(ranking: Ranking, progression: Progression, pattern: Array, found: Matches, worth: Worth) -> Profile:
    sequences, shares = found.by_sequence()
    places = np.argsort(-shares, kind="stable")[:_MAIN_SEQUENCES]
    main = list(zip(progression.db.names_of(sequences[places]).tolist(), shares[places].tolist(), strict=True))
    steps = list(islice(progression.steps(pattern, found), _STEPS))
    return Profile(worth, main, steps, is_concentrated(ranking, found))
