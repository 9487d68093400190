"""Under `against`: what a pattern earns beyond a baseline."""

from ...model.columns import EXCESS
from ...model.findings import Wording
from ._declaration import Measure, total_utility

MEASURE = Measure(
    scoring=lambda question: question.scoring,
    column=EXCESS,
    beside=(),
    words=Wording(
        "account for the most {amount} beyond {comparison}",
        "account for at least {worth} beyond {comparison}",
        "accounts for {utility_worth}, an excess of {excess} over the {baseline} {elsewhere}",
    ),
    sound=(
        "sru",
        "pre_insertion",
        "sorting",
        "one_pass",
        "seeding",
        "trimming",
        "pairing",
        "partners",
        "dense_scoring",
    ),
    whole=total_utility,
)
