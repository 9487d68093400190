"""Gives each sequence a shard by its name. Names that the reading takes for one, such as 7 and "7.0", get the same."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as compute

from ...native import Array, bind, kernel
from ..options import LogFormat
from ..values.cells import numbers_among

_PRIME = 2**59 - 55
_MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)  # those of SplitMix64
_SPACE, _MINUS, _POINT, _ZERO = b" -.0"


def shards_of(keys: Array, log: LogFormat) -> Array:
    """A key that is outside the `sample` gets the count of shards."""
    mixed, count = keys.astype(np.uint64), log.shards or 1
    for mixer in _MIXERS:
        mixed *= np.uint64(mixer)
        mixed ^= mixed >> np.uint64(31)
    halves = mixed.view(np.uint32).reshape(-1, 2)
    shards = (halves[:, 1] % np.uint32(count)).astype(np.uint16)
    if log.sample is not None:
        shards[halves[:, 0] >= float(log.sample) * 2**32] = count
    return shards


def keys_of(names: pa.Array, missing: Collection[str], rows: Array) -> Array:
    """A row with no name goes by its number, since such rows can be too many for one shard."""
    if isinstance(names.type, pa.BaseExtensionType):
        return keys_of(names.storage, missing, rows)
    if pa.types.is_dictionary(names.type):
        return keys_of(names.dictionary_decode(), missing, rows)
    if pa.types.is_nested(names.type) or pa.types.is_null(names.type):
        return rows
    if pa.types.is_integer(names.type) or pa.types.is_floating(names.type):
        numbers = np.asarray(names.fill_null(0))
        is_missing = np.isin(numbers, numbers_among(missing)) | np.asarray(names.is_null(nan_is_null=True))
        keys = _number_keys(numbers)
    else:
        with suppress(pa.ArrowInvalid):  # bytes that are no text
            names = compute.utf8_trim_whitespace(names.cast(pa.large_string()))
            if not compute.all(compute.string_is_ascii(names), min_count=0).as_py():
                names = compute.utf8_normalize(names, "NFKD")
        names = names.cast(pa.large_binary()).fill_null(b"")
        is_missing = np.asarray(compute.is_in(names, pa.array([each.encode() for each in missing], names.type)))
        _, offsets, text = names.buffers()
        starts, keys = np.frombuffer(offsets, np.int64)[names.offset :], np.empty(len(names), np.int64)
        bind(_hash_texts, np.frombuffer(text or b" ", np.uint8), starts, keys)()
    return np.where(is_missing, rows, keys) if is_missing.any() else keys


def _number_keys(numbers: Array) -> Array:
    if numbers.dtype.kind == "f":
        return np.fmod(np.abs(np.nan_to_num(numbers.astype(float))), _PRIME).astype(np.int64)
    keys = numbers if numbers.dtype == np.uint64 else np.abs(numbers.astype(np.int64))
    return (keys % _PRIME if keys.max(initial=0) >= _PRIME else keys).astype(np.int64, copy=False)


@kernel
def _hash_texts(text: Array, starts: Array, keys: Array) -> None:
    """The text of a whole number gets that number, without its sign."""
    for row in range(len(keys)):
        key, stop = 0, int(starts[row + 1])
        if stop - starts[row] > 1 and text[stop - 2] == _POINT and text[stop - 1] == _ZERO:
            stop -= 2
        for at in range(starts[row], stop):
            if text[at] > _SPACE and text[at] != _MINUS:
                key = key * 10 + (int(text[at]) ^ _ZERO)
                key = key % _PRIME if key >= _PRIME else key
        keys[row] = key
