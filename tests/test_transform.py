"""`transform` at a size where most cells are 0."""

from types import SimpleNamespace

import pandas as pd
import pytest

import tus


@pytest.mark.parametrize("utility", [2, 0.25])
def test_the_sparse_form_holds_the_same_cells_and_no_others(utility):
    db = tus.Database.from_sequences([[{item: utility}, {item + 1: utility}] for item in range(50)])
    result = tus.mine(db, 80)
    sparse = result.transform(db, sparse=True)
    pd.testing.assert_frame_equal(sparse.sparse.to_dense(), result.transform(db))
    assert sum(sparse[name].sparse.npoints for name in sparse) == sum(pattern.support for pattern in result)


def test_the_dense_form_refuses_what_cannot_fit(monkeypatch):
    result = tus.mine(db := tus.datasets.load("paper"), 7)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    with pytest.raises(tus.InputError, match=r"3 sequences by 7 patterns.*sparse=True"):
        result.transform(db)
    assert result.transform(db, sparse=True).shape == (3, 7)
