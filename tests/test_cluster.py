"""Mining on a cluster of local processes."""

import os
import random
import signal

import naive
import pytest
from cases import TIES, endless_database, random_constraints, random_database, rows, with_many_ties
from distributed import Client

import tus
from tus.experiments.cluster_speedup import SimulatedCluster, estimate
from tus.generators.quest import generate
from tus.run.cluster import search_on_cluster
from tus.run.dask_cluster import DaskCluster


@pytest.fixture(scope="module")
def db():
    return generate(C=10, T=2.5, S=6, I=2.5, D=8000, N=300)


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield client


@pytest.mark.parametrize(
    "options", [{}, {"ties": "keep", "max_gap": 2}, {"closed": True, "min_length": 2, "exclude": [5]}]
)
def test_the_answer_is_the_local_one(db, client, options):
    assert rows(tus.mine(db, 1000, client=client, **options)) == rows(tus.mine(db, 1000, **options))


@pytest.mark.parametrize("victims", [1, 2])
def test_workers_killed_mid_run(db, client, monkeypatch, victims):
    client.wait_for_workers(2)
    processes, submit, jobs = list(client.run(os.getpid).values()), DaskCluster.submit, []

    def submit_then_kill(cluster, job):
        submit(cluster, job)
        jobs.append(job)
        if len(jobs) == 4:
            for process in processes[:victims]:
                os.kill(process, getattr(signal, "SIGKILL", signal.SIGTERM))

    monkeypatch.setattr(DaskCluster, "submit", submit_then_kill)
    assert rows(tus.mine(db, 3000, client=client, time_limit=120)) == rows(tus.mine(db, 3000))
    assert len(jobs) > 4


def test_a_time_limit(client):
    result = tus.mine(tus.Database.from_sequences(endless_database()), 5, ties="keep", client=client, time_limit=1)
    assert not result.complete and result.bound > result.threshold


def test_the_scheduler_flag(client, cli):
    mine = ("mine", "--dataset", "paper", "-k", 50)
    assert cli(*mine, "--scheduler", client.scheduler.address)[:2] == cli(*mine)[:2]


def test_jobs_of_one_node_each_against_the_oracle(tiny_slices, monkeypatch):
    for name, value in {"SLICE": 1, "SHORTEST_JOB": 0, "LONGEST_JOB": 0}.items():
        monkeypatch.setattr(f"tus.run.cluster.{name}", value)
    monkeypatch.setattr("tus.mining._searcher", lambda _: lambda run: search_on_cluster(run, SimulatedCluster(run, 3)))
    for seed in range(200):
        rng = random.Random(seed)
        sequences, ties = random_database(rng), rng.choice(TIES)
        sequences = with_many_ties(rng, sequences) if rng.random() < 0.5 else sequences
        constraints = random_constraints(rng, sequences, rng.sample(["closed", "max_gap", "max_length"], seed % 2))
        result = tus.mine(tus.Database.from_sequences(sequences), 12, ties=ties, **constraints)
        assert rows(result) == naive.top(naive.allowed_patterns(sequences, **constraints), 12, ties)


def test_an_estimate_counts_the_clients_part_and_the_jobs(db):
    total, on_client = estimate(db, 100, workers=8)
    assert total > on_client > 0
