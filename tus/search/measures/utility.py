"""The paper's measure: the best match in each sequence, summed. The walk itself knows it, and its bounds."""

from ...model.columns import UTILITY, Exact
from ...model.findings import Wording
from ..core.problem import Scoring
from ._declaration import Measure, total_utility

MEASURE = Measure(
    scoring=lambda question: Scoring(Exact(question.db.decimals)),
    column=UTILITY,
    beside=(),
    summed=UTILITY,
    words=Wording("account for the most {amount}", "account for at least {worth}", "accounts for {utility_worth}"),
    sound=(
        *("sru", "pre_insertion", "sorting", "one_pass", "seeding", "trimming"),
        *("dominance", "pairing", "partners", "insertion", "halves"),
        *("rsu", "trsu", "iip", "two_sequences", "peu_order"),
    ),
    whole=total_utility,
)
