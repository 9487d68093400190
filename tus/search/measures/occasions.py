"""How many times a pattern happens: the most matches that do not interleave. Like support, it is its own bound."""

from ...model.columns import OCCASIONS, TOTAL, UTILITY
from ...model.findings import Wording
from ..core.counting import Counting
from ..core.problem import Scoring
from ._declaration import Measure

MEASURE = Measure(
    scoring=lambda question: Scoring(features=(Counting(),), keeps_latest=True, highest=len(question.db.entries)),
    column=OCCASIONS,
    beside=(UTILITY, TOTAL),
    summed=OCCASIONS,
    words=Wording("happen most often", "happen at least {number} times", "has {occasions} occasions in all"),
    sound=("rare_items", "rounds"),
)
