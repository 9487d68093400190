"""Gathers what a page says of a list: its conditions, what it covers, and each pattern's sequences and steps."""

from functools import partial
from itertools import islice

from ..model.findings import Profile, Report
from ..model.origin import Terms
from ..model.ranking import Ranking
from ..native import Array
from ..search.baseline import tests_in_words
from ..search.constraints import Constraints
from ..search.matching.best_matches import Matches
from .coverage import is_concentrated, summarise
from .progression import Progression

_PROFILED = 1000  # patterns; each needs a pass over the data
_MAIN_SEQUENCES, _STEPS = 5, 8


def report_of(ranking: Ranking) -> Report:
    conditions = Constraints(ranking.settings).in_words(Terms.of(ranking.data_facts))
    conditions += tests_in_words(ranking.settings)
    if not (ranking.has_data and len(ranking)):
        return Report(ranking, conditions, None, [])
    progression = Progression(ranking.db, Constraints(ranking.settings).limits_in(ranking.db))
    patterns = list(ranking.patterns.take(slice(_PROFILED)))
    matches = list(map(progression.finder.matches, patterns))
    profiles = list(map(partial(_profile, progression), patterns, matches))
    return Report(ranking, conditions, summarise(ranking, _PROFILED, matches), profiles)


def _profile(progression: Progression, pattern: Array, found: Matches) -> Profile:
    main = Matches(*(column[:_MAIN_SEQUENCES] for column in found.largest_first()))
    names = progression.db.names_of(main.sequences).tolist()
    steps = list(islice(progression.steps(pattern, found), _STEPS))
    return Profile(list(zip(names, main.shares.tolist(), strict=True)), steps, is_concentrated(found))
