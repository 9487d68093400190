"""SIMD vectors, each of whose integers is called a lane.

They also take `+`, `-` and `&`, with each other or an integer.
In compiled code each of these is a vector instruction. These definitions run with the JIT off.
"""

from typing import Any

import numpy as np

from .language import Array, kernel

Lanes = Any
LANES, WIDE_LANES, WORD_BITS = 8, 16, 64
_LAST_BIT = -(2**63)


def load_lanes(array: Array, first: int) -> Lanes:
    return np.array([np.int64(array[first + lane]) for lane in range(LANES)])


def load_wide_lanes(array: Array, first: int) -> Lanes:
    return np.array([np.int64(array[first + lane]) for lane in range(WIDE_LANES)])


def store_lanes(array: Array, first: int, lanes: Lanes) -> None:
    for lane in range(len(lanes)):
        array[first + lane] = lanes[lane]


def add_lanes(array: Array, first: int, lanes: Lanes) -> None:
    """The array's integers may be wider or narrower than the lanes."""
    for lane in range(len(lanes)):
        array[first + lane] += lanes[lane]


def add_squares(array: Array, first: int, lanes: Lanes) -> None:
    """To an array of floats."""
    for lane in range(len(lanes)):
        array[first + lane] += float(lanes[lane]) ** 2


def larger(lanes: Lanes, other: Lanes | int) -> Lanes:
    return np.maximum(lanes, other)


def smaller(lanes: Lanes, other: Lanes | int) -> Lanes:
    return np.minimum(lanes, other)


def is_below(lanes: Lanes, other: Lanes | int) -> Lanes:
    """A mask: -1 where it is so, and 0 elsewhere."""
    return -(lanes < other).astype(np.int64)


def shift_up(lanes: Lanes, first: int) -> Lanes:
    """Each value moves to the next lane, and `first` fills lane 0."""
    return np.array([lanes[lane - 1] if lane > 0 else first for lane in range(LANES)])


def shift_down(lanes: Lanes, last: int) -> Lanes:
    return np.array([lanes[lane + 1] if lane < LANES - 1 else last for lane in range(LANES)])


def lanes_of_bits(word: int) -> Lanes:
    """64 lanes of one byte each, with 1 where that bit of the word is set."""
    return np.array([np.int64(word >> bit & 1) for bit in range(WORD_BITS)])


def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set, or 64."""
    return (word & -word).bit_length() - 1 if word else WORD_BITS


@kernel
def without_lowest_bit(word: int) -> int:
    return 0 if word == _LAST_BIT else word & (word - 1)  # with the JIT off, nothing wraps round
