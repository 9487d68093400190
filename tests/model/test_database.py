"""The arrays that a database is built from."""

import numpy as np
import pytest

from tus.model.database import renumber


@pytest.mark.parametrize("bits", [3, 20, 55, 56, 63])
def test_numbers_of_any_size_are_renumbered_in_order(bits):
    rng, largest = np.random.default_rng(bits), 2**bits - 1
    for numbers in (np.append(rng.choice(rng.integers(largest, size=50), 200), [0, largest]), np.array([largest])):
        distinct, places = renumber(numbers)
        assert distinct.tolist() == sorted(set(numbers.tolist())) and distinct[places].tolist() == numbers.tolist()
