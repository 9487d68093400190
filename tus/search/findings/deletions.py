"""What `productive` needs of a pattern less one item: a key to remember it by, and an exact comparison of lifts."""

from ...model.extensions import extension_count, spell_deletion
from ...native import kernel
from ..state import Search

_MOST_KEY = 1 << 62
_HALF = 31
_LOW_HALF = (1 << _HALF) - 1


@kernel
def deletion_key(whole: Search, search: Search, length: int, deleted: int) -> int:
    """Spell the deletion in the path of `whole`. Returns a number that no other has, or 0 if it is too long for one."""
    spell_deletion(whole.path, search.path, 0, length, deleted)
    base, key = extension_count(len(whole.data.occurrence_start)), 0
    for index in range(length - 1):
        if key >= _MOST_KEY // base:
            return 0
        key = key * base + whole.path[index] + 1
    return key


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
