"""Measures the speed-up on local Dask workers, and estimates it for clusters that are not at hand.

The estimate runs the real coordinator and the real jobs, one job at a time, and advances a simulated clock
by each job's measured time. It leaves out sending the database.
"""

import argparse
import heapq
import time
from itertools import count

import tus
from tus.model.columns import Exact
from tus.run.cluster import Job, JobReport, run_job, search_on_cluster
from tus.run.solve import solve
from tus.search.core.problem import Question
from tus.search.core.run import Run
from tus.search.request import goal_of, problem_of

from .reporting.tables import figure, markdown

ROUND_TRIP_SECONDS = 0.02  # assumed for each job


def warm_up() -> None:
    """Compile the kernels, or load them."""
    tus.mine(tus.datasets.load("paper"), 1, threads=2)


class SimulatedCluster:
    def __init__(self, run: Run, slots: int) -> None:
        self.run, self.slots, self.clock = run, slots, 0.0
        self._running: list[tuple[float, int, Job, JobReport]] = []
        self._order = count()

    def submit(self, job: Job) -> None:
        report = run_job(self.run.problem, job)
        finish = self.clock + report.seconds + ROUND_TRIP_SECONDS
        heapq.heappush(self._running, (finish, next(self._order), job, report))

    def collect(self) -> tuple[Job, JobReport]:
        self.clock, _, job, report = heapq.heappop(self._running)
        return job, report


def estimate(db: tus.Database, k: int, workers: int) -> tuple[float, float]:
    """The seconds that the run would take, and those of them spent on the client."""
    started = time.perf_counter()
    run = Run(problem_of(Question(db), goal_of(k, None, "first", Exact()), "fast"), 1)
    cluster, simulating = SimulatedCluster(run, workers), []

    def search(run: Run) -> None:
        began = time.perf_counter()
        search_on_cluster(run, cluster)
        simulating.append(time.perf_counter() - began)

    solve(run, search, lambda _: None)
    serial = time.perf_counter() - started - sum(simulating)
    return serial + cluster.clock, serial


def measure(db: tus.Database, k: int, workers: int) -> float:
    from distributed import Client

    with Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        client.run(warm_up)
        return tus.mine(db, k, client=client, threads=1).stats.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="journey")
    parser.add_argument("-k", type=int, default=100)
    arguments = parser.parse_args()
    db = tus.datasets.load(arguments.dataset)
    warm_up()
    times = [(workers, "measured", measure(db, arguments.k, workers)) for workers in (1, 2)]
    for workers in (8, 64):
        seconds, serial = estimate(db, arguments.k, workers)
        times.append((workers, f"estimate; {figure(serial)} s of it on the client", seconds))
    rows = [(workers, figure(seconds), figure(times[0][2] / seconds), kind) for workers, kind, seconds in times]
    print(markdown(("Workers", "Seconds", "Speed-up", "Kind"), rows), end="")


if __name__ == "__main__":
    main()
