"""`min_confidence`: a pattern's support, over that of its antecedent: the pattern without its last element."""

from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

from numpy import int32, int64

from ...model.errors import InputError
from ...model.extensions import opens_itemset
from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel, struct
from ..core.problem import Question, Twins
from ..matching.matcher import Matcher, count_holders
from ..state import Search, is_out_of_room, report_to
from ..structures.buffers import fixed, per_position
from ..structures.indexed_database import indexed
from ._declaration import PatternConstraint, ValueType

# What is known of one prefix of the pattern last seen.
PREFIX = struct(
    holders=int32,  # at least so many sequences hold it
    is_exact=int32,
)


class Confidence(NamedTuple):
    """The least, in numbers that cannot overflow."""

    numerator: int
    denominator: int
    is_excluded: int  # that fraction itself falls short

    @classmethod
    def of(cls, least: Any) -> Confidence:
        """As typed, so 3 of 5 reach 0.6. No ratio of two supports lies between that and the fraction chosen."""
        near = (typed := Fraction(str(least))).limit_denominator(UNLIMITED)
        return cls(near.numerator, near.denominator, near < typed)


class MinConfidence(NamedTuple):
    least: Confidence
    whole: Search  # other constraints may have cut down the data that is searched
    is_support_whole: int = True  # whether the search's support of an allowed pattern is that in the whole data
    prefixes: Array = per_position(PREFIX)  # by length, of the path of `whole`
    known: Array = fixed(int64)  # the longest of them
    matcher: Matcher = Matcher()

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        """It drops none. A node's rows show at no cost that most of its descendants fail."""
        prefix = _prefix(self, search.path, frame.length)
        prefix.holders = max(prefix.holders, frame.row_stop - frame.first_row)

    @kernel
    def rejects_support(self, search: Search, length: int, support: int) -> bool:
        if not self.is_support_whole:
            _prefix(self, search.path, length)
            support = count_holders(self.matcher, self.whole, length, UNLIMITED)
            report_to(search, self.whole)
        before = length - 1
        while not opens_itemset(search.path[before]):
            before -= 1
        if before == 0 or is_out_of_room(search):
            return True
        antecedent, most = _prefix(self, search.path, before), most_holders(self.least, support)
        if antecedent.holders <= most and not antecedent.is_exact:
            holders = count_holders(self.matcher, self.whole, before, most)
            report_to(search, self.whole)
            if not is_out_of_room(search):
                antecedent.holders, antecedent.is_exact = holders, holders <= most
        return antecedent.holders > most


@kernel
def most_holders(least: Confidence, support: Any) -> Any:
    """Of an antecedent, for a pattern with this support to pass."""
    if least.numerator == 0:
        return UNLIMITED
    return (support * least.denominator - least.is_excluded) // least.numerator


@kernel
def _prefix(own: MinConfidence, path: Array, length: int) -> Struct:
    """Put these first extensions in the path of `whole`, and forget the prefixes that they replace."""
    for index in range(length):
        if index >= own.known[0] or own.whole.path[index] != path[index]:
            own.whole.path[index], own.known[0] = path[index], index + 1
            own.prefixes[index + 1].holders = own.prefixes[index + 1].is_exact = 0
    return own.prefixes[length]


def for_remainders(question: Question) -> Question:
    """For searches of the events that a diverse list has left. Confidence stays that in the whole data."""
    kept = [
        each._replace(is_support_whole=False) if type(each) is MinConfidence else each for each in question.constraints
    ]
    has_confidence = MinConfidence in map(type, kept)
    return question._replace(constraints=tuple(kept), twins=Twins.NOWHERE) if has_confidence else question


def _checked(keyword: str, least: Any) -> Any:
    if isinstance(least, bool) or not isinstance(least, Real | Decimal) or not 0 <= float(least) <= 1:
        raise InputError(f"{keyword} must be a share from 0 to 1, such as 0.6, not {least!r}")
    return least


def _narrow(question: Question, least: Any) -> Question:
    if question.cutoffs.max_length < 2:
        raise InputError("min_confidence needs patterns of two elements, and max_length is 1")
    whole = Search(indexed(question.whole or question.db)[0], question.limits)
    return question.plus(MinConfidence(Confidence.of(least), whole))


CONSTRAINT = PatternConstraint(
    value=ValueType("SHARE", _checked, stored=float),
    meaning="The least share, of the sequences that hold a pattern without its last element, that hold all of it.",
    words=lambda least, terms: (
        f"Of the {terms.sequences} that reach its last step but one, at least {100 * least:.6g}% take the last."
    ),
    allows_twins=~Twins.BRIDGING,
    narrow=_narrow,
)
