"""`productive`: a pattern is left out if it has no more lift than one of its deletions, which then explains it."""

from typing import NamedTuple

from numpy import int64

from ...model.extensions import spell_deletion
from ...model.limits import UNLIMITED
from ...native import Array, kernel, struct
from ..matching.matcher import Matcher, evaluate
from ..state import Search, is_out_of_room, report_to
from ..structures.buffers import fixed
from ..toplist.entry import is_listed

_REMEMBERED = 1 << 15  # deletions; many patterns share each
_KEY_BITS = 62
_HALF = 31
_LOW_HALF = (1 << _HALF) - 1

DELETION = struct(
    key=int64,  # its extensions, each plus one, packed; 0 where none is remembered
    utility=int64,
    baseline=int64,
)


class Productive(NamedTuple):
    ours: Search  # the whole data, under the rules for matches alone
    theirs: Search
    extension_bits: int
    remembered: Array = fixed(DELETION, _REMEMBERED)
    matcher: Matcher = Matcher()

    @kernel
    def rejects(self, search: Search, length: int, support: int) -> bool:
        if length == 1 or is_listed(search.top, search.path, length):
            return False
        offered = search.offered[0]
        for deleted in range(length):
            spell_deletion(self.ours.path, search.path, 0, length, deleted)
            utility, baseline = _figures(self, search, length - 1)
            if is_out_of_room(search):
                return True
            if utility > 0 and is_product_at_least(
                utility, offered.baseline, offered.score + offered.baseline, baseline
            ):
                return True
        return False


@kernel
def _figures(productive: Productive, search: Search, length: int) -> tuple[int, int]:
    """The utility and the baseline of the pattern in the path of `ours`."""
    key, fits = 0, length * productive.extension_bits <= _KEY_BITS
    for extension in range(length):
        productive.theirs.path[extension] = productive.ours.path[extension]
        key = key << productive.extension_bits | int(productive.ours.path[extension]) + 1 if fits else 0
    known = productive.remembered[key % (_REMEMBERED - 19)]  # a prime
    if not fits or known.key != key:
        known.utility = evaluate(productive.matcher, productive.ours, length, UNLIMITED)[0]
        known.baseline = evaluate(productive.matcher, productive.theirs, length, UNLIMITED)[0]
        report_to(search, productive.ours)
        report_to(search, productive.theirs)
        known.key = 0 if is_out_of_room(search) else key
    return known.utility, known.baseline


@kernel
def _wide_product(a: int, b: int) -> tuple[int, int]:
    """Of two numbers below 2 ** 62, in two words of 62 bits."""
    a_high, a_low, b_high, b_low = a >> _HALF, a & _LOW_HALF, b >> _HALF, b & _LOW_HALF
    low = a_low * b_low
    middle = a_high * b_low + a_low * b_high + (low >> _HALF)  # at most 2 ** 63 - 2 ** 32
    return a_high * b_high + (middle >> _HALF), (middle & _LOW_HALF) << _HALF | low & _LOW_HALF


@kernel
def is_product_at_least(a: int, b: int, c: int, d: int) -> bool:
    """Whether a * b >= c * d, where the products may not fit a word."""
    high, low = _wide_product(a, b)
    other_high, other_low = _wide_product(c, d)
    return high > other_high or (high == other_high and low >= other_low)
