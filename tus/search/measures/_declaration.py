"""What a measure says of itself: its score and bound, its columns, its words, and the strategies that stay sound."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...model.columns import OCCASIONS, SCORE, TOTAL, UTILITY, Column, Exact
from ...model.database import QDatabase
from ...model.extensions import PatternArray
from ...model.findings import Wording
from ..core.problem import Question, Scoring
from ..matching.best_matches import MatchFinder

PLAIN_WORDS = Wording("have the highest score", "have a score of at least {number}", "has a score of {score}")


@dataclass(frozen=True, kw_only=True)
class Measure:
    scoring: Callable[[Question], Scoring]  # its score and its bound, as features of the search
    column: Column = SCORE  # the one that ranks
    beside: tuple[Column, ...] = (UTILITY,)  # those of UTILITY, OCCASIONS and TOTAL that a list has too
    words: Wording = PLAIN_WORDS
    sound: tuple[str, ...] = ()  # every strategy that is not named here is off
    # What a threshold such as 1.5% is a share of, and that number's decimals. Without it a share is refused.
    whole: Callable[[QDatabase], tuple[int, int]] | None = None

    def applied(self, question: Question) -> Question:
        sound = question.sound.union(self.sound)
        return question._replace(ranked_by=self.column.name, scoring=self.scoring(question), sound=sound)

    def columns_beside(self, question: Question, patterns: PatternArray, threads: int) -> list[Column]:
        if not self.beside:
            return []
        is_used = np.zeros(len(question.db.items), bool)
        is_used[patterns.used_items()] = True
        db = question.db.keeping(is_used[question.db.entries["item"]])  # which is quicker to index and to search
        finder, amounts = MatchFinder(db, question.limits), Exact(db.decimals)
        columns = [UTILITY.holding(finder.sums(patterns, threads).utilities, amounts)] if UTILITY in self.beside else []
        if OCCASIONS in self.beside or TOTAL in self.beside:
            sums = finder.of_occasions().sums(patterns, threads)
            figures = {OCCASIONS: OCCASIONS.holding(sums.matches), TOTAL: TOTAL.holding(sums.utilities, amounts)}
            columns += [column for kind, column in figures.items() if kind in self.beside]
        return columns


def total_utility(db: QDatabase) -> tuple[int, int]:
    return int(db.entries["utility"].sum()), db.decimals
