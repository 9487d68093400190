"""What the data says of a list, beyond its figures."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from .ranking import Ranking


@dataclass(frozen=True)
class Summary:
    """What a list covers. It prints as a sentence or two. An event that several patterns' best matches use counts once.

    Attributes:
        utility: The utility of the events covered.
        utility_share: That, as a share of all positive utility in the database.
        sequences: The sequences that hold a listed pattern.
        sequence_share: Those, as a share of all.
        lift: With other data as the baseline, the lift of the whole data. Otherwise None.

    Example:
        >>> import tus
        >>> tus.mine(tus.datasets.load("paper"), k=2, max_length=1).summary().sequence_share
        1.0
    """

    utility: int | float
    utility_share: float
    sequences: int
    sequence_share: float
    _text: str
    lift: float | None = None

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return self._text


class Step(NamedTuple):
    """One element of a pattern. NaN stands for a figure that has no cases, as for the first element."""

    sequences: int  # that hold the pattern up to here
    utility: int = 0  # of this element in the whole pattern's best matches, in units
    occasions: float = math.nan  # the itemsets at which a match of the earlier elements ends
    followed: float = math.nan  # the share of those after which this element comes, within the limits
    usual: float = math.nan  # the mean, over those, of the same share for their own sequence's other itemsets
    held_with: float = math.nan  # the share of the sequences with the earlier elements that hold this one anywhere
    held_without: float = math.nan  # the same share of all other sequences
    next_value: float = math.nan  # its mean utility the first time that it comes
    waits: tuple[float, ...] = (math.nan,) * 3  # the quartiles of the time until then


class Wording(NamedTuple):
    """A measure's words in a report. `Terms.fill` takes them, with the figures that each comment names."""

    most: str  # "Which patterns ...?"
    least: str  # the same for a threshold, which is {number}, or {worth} in the user's unit
    first: str = ""  # "It occurs in 3 sequences and ...", with each column by its name, and an amount as {name_worth}


class Worth(NamedTuple):
    """Of one pattern, with amounts in units."""

    utility: int  # in a list that shows none, the total again
    occasions: int
    total: int


class Profile(NamedTuple):
    """Of one pattern."""

    worth: Worth
    main_sequences: list[tuple[Hashable, int]]  # each with its share, in units, and that of its copies under a weight
    steps: list[Step]  # of its elements, or of the first ones once the page is large
    is_concentrated: bool  # it owes more than half of its amount to one sequence


class Report(NamedTuple):
    """A list with what a page says of it."""

    ranking: Ranking
    wording: Wording
    conditions: list[str]  # what every listed pattern meets
    reach: str  # how soon a step must come to count as following
    cautions: list[str]  # what else a finding may be
    summary: Summary | None  # None without the data, or without patterns
    profiles: list[Profile]  # of the first patterns; none without the data
