"""Gathers what a page says of a list: its conditions, what it covers, and each pattern's sequences and waits."""

from collections.abc import Iterator

import numpy as np

from ..model.database import QDatabase
from ..model.durations import kind_of_times, ticks_of, wait_words
from ..model.findings import Profile, Report
from ..model.ranking import Ranking
from ..search.baseline import tests_in_words
from ..search.constraints import Constraints
from ..search.matching.best_matches import Matches
from ..writers.formats import writer, writers_of
from .coverage import best_matches, summarise

_PROFILED = 1000  # patterns; each needs a pass over the data
_MAIN_SEQUENCES = 5


def result_text(ranking: Ranking, format: str) -> str:
    """Only a format that shows a report pays for making one."""
    if write_report := writers_of("report").get(format):
        return write_report(_report_of(ranking))
    return writer("ranking", format)(ranking)


def _report_of(ranking: Ranking) -> Report:
    conditions = Constraints(ranking.settings).in_words(ranking.data_facts.get("times", "numbers"))
    conditions += tests_in_words(ranking.settings)
    if not (ranking.has_data and len(ranking)):
        return Report(ranking, conditions, None, [])
    matches = list(best_matches(ranking, _PROFILED))
    return Report(ranking, conditions, summarise(ranking, _PROFILED, matches), list(_profiles(ranking.db, matches)))


def _profiles(db: QDatabase, matches: list[Matches]) -> Iterator[Profile]:
    kind = kind_of_times(db)
    ticks, per_unit = ticks_of(db) if kind in ("dates", "numbers") else (np.arange(len(db.itemset_start)), 1)
    for found in matches:
        main = Matches(*(column[:_MAIN_SEQUENCES] for column in found.largest_first()))
        itemsets = db.entries["itemset"][found.entries]
        opens = np.diff(itemsets[:1].ravel(), prepend=-1) != 0
        waits = np.median(np.diff(ticks[itemsets[:, opens]]), axis=0) / float(per_unit) if len(itemsets) else []
        names = db.names_of(main.sequences).tolist()
        yield Profile(list(zip(names, main.shares.tolist(), strict=True)), [wait_words(wait, kind) for wait in waits])
