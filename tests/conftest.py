import gc
import os
import signal
from functools import cache
from pathlib import Path

import pytest

import tus
from tus.cli import main
from tus.experiments.cluster_speedup import SimulatedCluster
from tus.run.cluster import search_on_cluster

ROOT = Path(__file__).parents[1]
# Whole lists of patterns, which are too large to commit.
LISTS = Path(os.environ.get("TUS_EXPECTED_DIR", ROOT.parent / "shared" / "expected"))

# A shell starts a background job with Ctrl-C ignored, and the tests that send it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Or the oracle tests would spend their time looking for garbage among the imported libraries."""
    gc.freeze()
    gc.set_threshold(20_000)


@cache
def _load(name, **options):
    try:
        if name in tus.datasets.NAMES:
            return tus.datasets.load(name, **options)
        file = Path(os.environ.get("TUS_DATA_DIR", ""), name)
        return tus.read(file, **options) if file.is_file() else f"{name} is not in TUS_DATA_DIR"
    except tus.DatasetUnavailableError as error:
        return str(error)


def public_data(name, **options):
    """A named data set, or a file in TUS_DATA_DIR. The test is skipped if it cannot be had."""
    db = _load(name, **options)
    if isinstance(db, str):
        pytest.skip(db)
    return db


@pytest.fixture
def tiny_slices(monkeypatch):
    """Pause at every node and start with the least room, so that small cases split tasks and grow buffers."""
    for module in ("search.fast.dominance.recovery", "run.threads"):
        monkeypatch.setattr(f"tus.{module}.SLICE", 1)
    monkeypatch.setattr("tus.search.structures.buffers.FIRST_BUFFER_SIZE", 1)
    monkeypatch.setattr("tus.search.toplist.top_list.FIRST_LIST_CAPACITY", 1)
    monkeypatch.setattr("tus.search.fast.seeding.BEAM_WIDTHS", (1, 2))


@pytest.fixture
def cli(capfd):
    """Runs `tus` in this process, and returns (exit code, output, errors)."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capfd.readouterr()

    return run


@pytest.fixture
def dense_scoring_at_once(monkeypatch):
    monkeypatch.setattr("tus.search.fast.dense_scoring.DENSE_HEAD_START", 0)
    monkeypatch.setattr("tus.search.fast.dense_scoring.scoring.DENSE_SLICE", 1)
    monkeypatch.setattr("tus.run.threads.SLICE", 1)  # or the walk would finish in its first slice


@pytest.fixture
def force(monkeypatch):
    """The strategies for dense data start at once. Returns the function that sets growth's share of the work."""
    monkeypatch.setattr("tus.search.fast.partners.PARTNERS_AFTER", 0)
    monkeypatch.setattr("tus.search.fast.partners.TABLE_COST_PER_RECORD", 10**9)
    monkeypatch.setattr("tus.search.fast.partners._outweigh_the_threshold", lambda *_: True)
    monkeypatch.setattr("tus.search.fast.pairing.SHORTEST_PAIRED", 1)
    monkeypatch.setattr("tus.search.fast.rounds.FIRST_ROUND_NODES", 1)
    monkeypatch.setattr("tus.run.threads.SLICE", 1)  # or the walk would finish in its first slice

    def set_share(share):
        for planner in ("levels.Levels", "average_insertion.AverageInsertion"):
            monkeypatch.setattr(f"tus.search.fast.growth.{planner}._share", lambda *_: share)

    set_share(10**9)
    return set_share


@pytest.fixture
def simulated_cluster(monkeypatch):
    """`mine` searches on three workers, in jobs of one node each."""
    for name, value in {"SLICE": 1, "SHORTEST_JOB": 0, "LONGEST_JOB": 0}.items():
        monkeypatch.setattr(f"tus.run.cluster.{name}", value)
    monkeypatch.setattr("tus.mining._searcher", lambda _: lambda run: search_on_cluster(run, SimulatedCluster(run, 3)))
