"""Mining on a cluster of local processes."""

import asyncio
import os
import random
import signal
import threading
import warnings
from _thread import interrupt_main

import pytest
from cases import TIES, endless_database, random_constraints, random_database, rows, with_many_ties
from distributed import Client, LocalCluster, get_worker

import tus
from tus.experiments import enumeration
from tus.experiments.cluster_speedup import estimate
from tus.generators.quest import generate
from tus.generators.receipts import COLUMNS, write_receipts
from tus.model.shards import Shard
from tus.run import dask_cluster, dask_workers
from tus.run.dask_cluster import DaskCluster
from tus.search.core.run import Run

LOCAL = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
IN_PROCESS = {**LOCAL, "processes": False, "protocol": "tcp://"}  # these workers start at once


@pytest.fixture(scope="module")
def db():
    return generate(C=10, T=2.5, S=6, I=2.5, D=8000, N=300)


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, **LOCAL) as client:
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


@pytest.fixture
def empty():
    """A client whose cluster has no workers yet."""
    with LocalCluster(n_workers=0, **IN_PROCESS) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def endless():
    return tus.Database.from_sequences(endless_database())


@pytest.fixture
def use_up_the_time(monkeypatch):
    """A function after which any time limit has passed, however slow the machine was to get there."""
    return lambda: monkeypatch.setattr(Run, "seconds", 10**6)


def after_each_job(monkeypatch, action):
    collect = DaskCluster.collect

    def collect_then_act(cluster):
        if finished := collect(cluster):
            action()
        return finished

    monkeypatch.setattr(DaskCluster, "collect", collect_then_act)


def test_an_adaptive_cluster_starts_from_no_workers(db, empty):
    empty.cluster.adapt(minimum=0, maximum=2, interval="50ms", wait_count=1)
    assert rows(tus.mine(db, 100, client=empty, time_limit=60)) == rows(tus.mine(db, 100))


def test_without_workers_a_run_warns_and_keeps_its_time_limit(endless, empty, monkeypatch, use_up_the_time):
    monkeypatch.setattr(dask_cluster, "QUIET_SECONDS", 0)
    warn = warnings.warn

    def warn_then_expire(message, *arguments, **options):
        warn(message, *arguments, **options)
        if "no workers" in str(message):
            use_up_the_time()

    monkeypatch.setattr(warnings, "warn", warn_then_expire)
    with pytest.warns(UserWarning, match="no workers"):
        assert not tus.mine(endless, 5, algorithm="tus", client=empty, time_limit=60).complete


def test_late_workers_all_search_and_get_the_database_once(endless, empty, monkeypatch):
    run_job, copies, jobs = dask_workers.run_job, {}, []

    def note_the_copy(problem, job):
        if job.tasks:
            copies.setdefault(get_worker().address, {})[id(problem)] = problem
        return run_job(problem, job)

    def grow_then_stop():
        empty.cluster.scale(6)
        empty.amm.run_once()  # deletes spare copies
        if len(copies) == 6:
            jobs.append(None)
            if len(jobs) == 12:
                interrupt_main()

    monkeypatch.setattr(dask_workers, "run_job", note_the_copy)
    after_each_job(monkeypatch, grow_then_stop)
    empty.cluster.scale(1)
    tus.mine(endless, 5, algorithm="tus", client=empty, time_limit=60)
    assert list(map(len, copies.values())) == [1] * 6


def test_the_time_limit_after_all_workers_are_lost(endless, empty, monkeypatch, use_up_the_time):
    empty.cluster.scale(1)
    empty.wait_for_workers(1)
    after_each_job(monkeypatch, lambda: empty.cluster.scale(0))
    survey, surveys = dask_workers.DaskWorkers.survey, []

    def expire_without_workers(workers):
        surveys.append(survey(workers))
        if not surveys[-1]:
            use_up_the_time()
        return surveys[-1]

    monkeypatch.setattr(dask_workers.DaskWorkers, "survey", expire_without_workers)
    assert not tus.mine(endless, 5, algorithm="tus", client=empty, time_limit=60).complete
    assert surveys[0] and not surveys[-1]
    assert not empty.nthreads()


@pytest.mark.parametrize("ctrl_c", [False, True])
def test_a_run_stops_while_the_database_is_being_sent(endless, client, monkeypatch, use_up_the_time, ctrl_c):
    steps, returned = [], threading.Event()

    def stall(*_, **__):
        steps.append("sending")
        interrupt_main() if ctrl_c else use_up_the_time()
        returned.wait(60)
        steps.append("sent")
        raise TimeoutError

    monkeypatch.setattr(client, "scatter", stall)
    result = tus.mine(endless, 5, algorithm="tus", client=client, time_limit=None if ctrl_c else 60)
    assert not result.complete and steps == ["sending"]
    returned.set()


def test_workers_that_keep_dying_are_an_error(endless, client, monkeypatch):
    def die(*_, **__):
        raise ConnectionResetError

    monkeypatch.setattr(client, "scatter", die)
    with pytest.raises(tus.InputError, match="lost 5 times"):
        tus.mine(endless, 5, algorithm="tus", client=client, time_limit=60)


def test_a_client_closed_during_a_run_and_before_one(endless, empty, monkeypatch):
    empty.cluster.scale(1)
    after_each_job(monkeypatch, empty.close)
    for message in ("scheduler was lost", "client is closed"):
        with pytest.raises(tus.InputError, match=message):
            tus.mine(endless, 5, algorithm="tus", client=empty, time_limit=60)


def test_an_asynchronous_client(db):
    async def mine():
        async with Client(n_workers=1, asynchronous=True, set_as_default=False, **IN_PROCESS) as client:
            with pytest.raises(tus.InputError, match=r"asyncio\.to_thread"):
                tus.mine(db, 100, client=client)
            return await asyncio.to_thread(tus.mine, db, 100, client=client, time_limit=60)

    assert rows(asyncio.run(mine())) == rows(tus.mine(db, 100))


def test_jobs_of_one_node_each_against_the_oracle(tiny_slices, simulated_cluster):
    for seed in range(100):
        rng = random.Random(seed)
        sequences, ties = random_database(rng), rng.choice(TIES)
        sequences = with_many_ties(rng, sequences) if rng.random() < 0.5 else sequences
        constraints = random_constraints(rng, sequences, rng.sample(["closed", "max_gap", "max_length"], seed % 2))
        result = tus.mine(tus.Database.from_sequences(sequences), 12, ties=ties, **constraints)
        assert rows(result) == enumeration.top(enumeration.allowed_patterns(sequences, **constraints), 12, ties)


def test_an_estimate_counts_the_clients_part_and_the_jobs(db):
    total, on_client = estimate(db, 100, workers=8)
    assert total > on_client > 0


@pytest.fixture(scope="module")
def receipts(tmp_path_factory):
    write_receipts(file := tmp_path_factory.mktemp("log") / "receipts.parquet", 20_000, items=50)
    return file


def test_the_workers_split_search_and_score_a_sharded_log(client, receipts, tmp_path, monkeypatch):
    questions = [{"max_length": 3, "min_confidence": 0.5}, {"against": "baskets", "max_length": 2, "alpha": 1}]
    expected = [tus.mine(tus.read(receipts, **COLUMNS), 5, **each) for each in questions]
    for name in ("readers.shards.splitting._dealt", "readers.shards.building.from_table", "model.shards.Shard.loaded"):
        monkeypatch.setattr(f"tus.{name}", None)  # so the client could do none of it
    with tus.read(receipts, **COLUMNS, shards=4, shard_dir=tmp_path, client=client) as db:
        for question, whole in zip(questions, expected, strict=True):
            result = tus.mine(db, 5, **question)
            assert list(map(str, result)) == list(map(str, whole)) != [] and result.summary() == whole.summary()
    assert not any(tmp_path.iterdir())


def test_a_sharded_log_outlives_a_worker_and_its_client(receipts, monkeypatch):
    loads, loaded = [], Shard.loaded

    def load_on_a_failing_worker(shard, outline):
        loads.append(worker := get_worker())
        if len(loads) == 2:
            asyncio.run_coroutine_threadsafe(worker.close(executor_wait=False), worker.loop.asyncio_loop).result()
        return loaded(shard, outline)

    whole = tus.mine(tus.read(receipts, **COLUMNS), 5, max_length=2)
    with Client(n_workers=2, **IN_PROCESS) as client, monkeypatch.context() as patch:
        db = tus.read(receipts, **COLUMNS, shards=6, client=client)
        patch.setattr(Shard, "loaded", load_on_a_failing_worker)
        result = tus.mine(db, 5, max_length=2)
        assert result == whole and len(client.nthreads()) == 1 and len(loads) > 6
    assert result.summary() == whole.summary()
