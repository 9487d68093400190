"""What a measure says of itself: its score and bound, its columns, its words, and the strategies that stay sound."""

from collections.abc import Callable
from dataclasses import dataclass

from ...model.columns import SCORE, UTILITY, Column
from ...model.database import QDatabase
from ...model.findings import Wording
from ..core.problem import Question, Scoring

PLAIN_WORDS = Wording("have the highest score", "have a score of at least {number}", "has a score of {score}")


@dataclass(frozen=True, kw_only=True)
class Measure:
    scoring: Callable[[Question], Scoring]  # its score and its bound, as features of the search
    column: Column = SCORE  # the one that ranks
    beside: tuple[Column, ...] = (UTILITY,)  # those of UTILITY, OCCASIONS and TOTAL that a list has too
    summed: Column | None = None  # the sum over sequences that the score follows from, if any. Shards need it
    words: Wording = PLAIN_WORDS
    sound: tuple[str, ...] = ()  # every strategy that is not named here is off
    # What a threshold such as 1.5% is a share of, and that number's decimals. Without it a share is refused.
    whole: Callable[[QDatabase], tuple[int, int]] | None = None

    def applied(self, question: Question) -> Question:
        sound = question.sound.union(self.sound)
        return question._replace(ranked_by=self.column.name, scoring=self.scoring(question), sound=sound)


def total_utility(db: QDatabase) -> tuple[int, int]:
    return db.totals.utility, db.decimals
