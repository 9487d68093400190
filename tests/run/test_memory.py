"""A search that runs out of memory gives the best patterns so far."""

import pytest
from cases import endless_database

import tus
from tus.search.core.worker import Worker


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("failing", "error"),
    [("advance", MemoryError), ("probe", MemoryError), ("start", SystemError("error return without exception set"))],
)
def test_the_partial_result_is_true(monkeypatch, threads, failing, error):
    db, method = tus.Database.from_sequences([row[:12] for row in endless_database()]), getattr(Worker, failing)
    best = tus.mine(db, 5, max_length=8)

    def fail_below_the_root(worker, argument):
        if failing == "probe" and not len(argument):
            return method(worker, argument)
        raise error

    monkeypatch.setattr(Worker, failing, fail_below_the_root)
    with pytest.warns(UserWarning, match="ran out of memory"):
        result = tus.mine(db, 5, max_length=8, threads=threads)
    assert not result.complete and result.exact_up_to == 0 and result.bound >= best[0].utility
    assert len(result) == 5 and result.transform(db).sum().tolist() == [pattern.utility for pattern in result]
