"""What a long run says on standard error."""

import re

import pytest
from cases import endless_database

import tus
from tus.run.progress import Progress
from tus.search.core.forecast import Forecast


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr("tus.search.core.forecast.ENDLESS_AFTER_SECONDS", 0)
    monkeypatch.setattr("tus.run.advice._MOST_SECONDS", 0.5)
    return tus.Database.from_sequences(endless_database())


@pytest.mark.parametrize(("progress", "algorithm"), [(None, "fast"), (True, "fast"), (None, "tus"), (None, "naive")])
def test_an_endless_search_names_a_length_that_does_finish(endless, monkeypatch, capsys, progress, algorithm):
    advise = Progress._advise
    monkeypatch.setattr(Progress, "_advise", lambda self, run: (advise(self, run), run.stop.set()))
    assert not tus.mine(endless, 10, time_limit=120, progress=progress, algorithm=algorithm).complete
    output, errors = capsys.readouterr()
    (line,) = [line for line in errors.splitlines() if "max_length" in line]
    length = re.fullmatch(r"This search .* --max-length (\d+) \(max_length=\1\) .* so far\.", line)[1]
    assert not output and tus.mine(endless, 10, max_length=int(length), time_limit=60).complete


def test_progress_false_silences_the_advice(endless, monkeypatch, capsys):
    monkeypatch.setattr(Forecast, "is_endless", lambda *_: True)
    tus.mine(endless, 10, time_limit=1, progress=False)
    assert "unlikely" not in capsys.readouterr().err


def test_a_search_that_ends_gets_no_advice(endless, capsys):
    assert tus.mine(endless, 10, max_length=3).complete and "unlikely" not in capsys.readouterr().err
