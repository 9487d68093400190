"""Parses the SPMF utility format: `1[1] 2[4] -1 3[10] -1 -2 SUtility:15`, one sequence a line."""

from typing import NamedTuple

from numpy import int64

from ...native import Array, Struct, kernel, struct

DONE, FINER, BAD_ITEM, NO_UTILITY, BAD_UTILITY, TOO_LARGE, NO_END, AFTER_END, HAS_UTILITY = range(9)
CURSOR = struct(
    at=int64,  # the byte where a fault lies
    decimals=int64,  # the most that a utility has had so far
    entries=int64,  # how many have been read
    itemsets=int64,
    sequences=int64,
)

_TAB, _NEWLINE, _SPACE, _HASH, _PERCENT, _PLUS, _MINUS, _POINT = b"\t\n #%+-."
_ZERO, _ONE, _TWO, _NINE, _AT, _OPEN, _CLOSE, _RETURN = b"0129@[]\r"
_ROOM_FOR_A_DIGIT = 4 * 10**17


class Parsed(NamedTuple):
    """Sized by the caller. The text ends with a newline, where every scan stops."""

    text: Array
    entries: Array
    items: Array
    sequence_start: Array
    cursor: Array
    is_plain: int  # items have no utilities, and count 1


@kernel
def _append_digit(value: int, digit: int) -> int:
    """-1 stands for a number that has grown too large."""
    return 10 * value + int(int64(digit)) - _ZERO if 0 <= value < _ROOM_FOR_A_DIGIT else -1


@kernel
def _digits(text: Array, at: int) -> tuple[int, int]:
    """The position after the digits at `at`, and their value."""
    value = 0
    while _ZERO <= text[at] <= _NINE:
        value = _append_digit(value, text[at])
        at += 1
    return at, value


@kernel
def _utility(text: Array, at: int, cursor: Struct) -> tuple[int, int, int]:
    """Read a decimal as a count of the current unit. Returns the status, the position and the count."""
    negative = text[at] == _MINUS
    begin = at + (negative or text[at] == _PLUS)
    at, value = _digits(text, begin)
    digits, decimals = at - begin, 0
    if text[at] == _POINT:
        begin = at + 1
        at, _ = _digits(text, begin)
        digits, decimals = digits + at - begin, at - begin
        while decimals > 0 and text[begin + decimals - 1] == _ZERO:
            decimals -= 1
    if digits == 0 or text[at] != _CLOSE:
        return BAD_UTILITY, at, 0
    if decimals > cursor.decimals:
        cursor.decimals = decimals
        return FINER, at, 0
    for place in range(cursor.decimals):
        value = _append_digit(value, text[begin + place] if place < decimals else _ZERO)
    return (TOO_LARGE if value < 0 else DONE), at + 1, (-value if negative else value)


@kernel
def _skip_blanks(text: Array, at: int) -> int:
    while text[at] == _SPACE or text[at] == _TAB:
        at += 1
    return at


@kernel
def _sequence(parsed: Parsed, at: int) -> tuple[int, int]:
    """Read up to the `-2`. Returns the status and the position after it, or that of the faulty word."""
    text, cursor = parsed.text, parsed.cursor[0]
    while True:
        word = at = _skip_blanks(text, at)
        if text[at] == _MINUS and _ONE <= text[at + 1] <= _TWO and text[at + 2] <= _SPACE:
            if cursor.entries > 0:  # an itemset counts once it has an entry
                cursor.itemsets = parsed.entries[cursor.entries - 1].itemset + 1
            at += 2
            if text[at - 1] == _TWO:
                return DONE, at
            continue
        at, item = _digits(text, at)
        if at == word or item < 0:
            return (NO_END if text[word] == _NEWLINE or text[word] == _RETURN else BAD_ITEM), word
        if not parsed.is_plain and text[at] == _OPEN:
            status, at, utility = _utility(text, at + 1, cursor)
        elif not parsed.is_plain:
            return NO_UTILITY, word
        else:
            status, utility = DONE if text[at] <= _SPACE else HAS_UTILITY if text[at] == _OPEN else BAD_ITEM, 1
        if status != DONE:
            return status, word
        parsed.items[cursor.entries] = item
        entry = parsed.entries[cursor.entries]
        entry.itemset, entry.utility = cursor.itemsets, utility
        cursor.entries += 1


@kernel
def _is_comment(byte: int) -> bool:
    return byte in (_HASH, _PERCENT, _AT)


@kernel
def parse_spmf(parsed: Parsed) -> int:
    """Returns DONE, a fault at `cursor.at`, or FINER: call again, as `cursor.decimals` has grown."""
    text, cursor = parsed.text, parsed.cursor[0]
    cursor.entries = cursor.itemsets = cursor.sequences = at = 0
    parsed.sequence_start[0] = 0
    while at < len(text):
        at = _skip_blanks(text, at)
        comment = _is_comment(text[at])
        if not comment and text[at] != _NEWLINE and text[at] != _RETURN:
            status, at = _sequence(parsed, at)
            cursor.at = at = _skip_blanks(text, at)
            if status != DONE:
                return status
            if _MINUS <= text[at] <= _NINE:
                return AFTER_END
            cursor.sequences += 1
            parsed.sequence_start[cursor.sequences] = cursor.itemsets
        while text[at] != _NEWLINE and text[at] != _RETURN:
            comment |= _is_comment(text[at])
            if text[at] == _OPEN and not comment:  # the stated sequence utility is ignored; data is not
                return AFTER_END
            at += 1
        at += 1
    return DONE
