"""Searches a run's tasks on a cluster.

A job is some tasks and a cut. It searches for a moment, then returns its finds and the tasks left over.
Workers keep no state, so a job that dies with its worker is simply run again.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any, Protocol

from ..native import clock
from ..search.core.bar import Bar
from ..search.core.explorer import SLICE, Explorer
from ..search.core.problem import Problem
from ..search.core.run import Run
from ..search.core.tasks import Task, Work
from ..search.core.top_list import Found, TopList

# Short jobs spread the work and the cut quickly; long ones waste less on rebuilding their projections.
SHORTEST_JOB = 0.05
LONGEST_JOB = 0.5


@dataclass(eq=False)
class Job:
    tasks: list[Task]
    cut: int
    seconds: float
    bar: Bar | None = None


@dataclass
class Report:
    found: Found
    left: list[Task]
    work: Work
    of_features: dict[type, Any]
    seconds: float


class Cluster(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    def submit(self, job: Job) -> None: ...

    def collect(self) -> tuple[Job, Report] | None:
        """A finished job, or None after a short wait."""


def run_job(problem: Problem, job: Job) -> Report:
    started, waiting = clock(), deque(job.tasks)
    explorer = Explorer(problem, TopList(problem.goal._replace(cut=job.cut)))
    explorer.top.tighten_bar(job.bar)
    while explorer.busy or waiting:
        if not explorer.busy:
            explorer.start(waiting.popleft())
        explorer.advance(SLICE)
        if clock() - started >= job.seconds:
            break
    left = [*explorer.abandon(), *waiting]
    return Report(explorer.top.found(), left, explorer.work, explorer.reports(), clock() - started)


def _take_share(tasks: deque[Task], shares: int) -> list[Task]:
    """One of so many shares. While there are too few tasks, the one with the most children is halved."""
    while len(tasks) < shares:
        widest = max(range(len(tasks)), key=lambda index: len(tasks[index].children))
        if len(tasks[widest].children) < 2:
            break
        tasks[widest], half = tasks[widest].halves()
        tasks.append(half)
    return [tasks.popleft() for _ in range(max(1, len(tasks) // shares))]


def search_on_cluster(run: Run, cluster: Cluster) -> None:
    running: set[Job] = set()
    spent = 0.0
    while (run.tasks or running) and not run.stop.is_set():
        slots = cluster.slots
        while run.tasks and len(running) < slots:
            tasks = _take_share(run.tasks, 2 * slots)
            plenty = len(run.tasks) >= slots - len(running)
            seconds = min(max(spent / slots / 10, SHORTEST_JOB), LONGEST_JOB) if plenty else SHORTEST_JOB
            running.add(job := Job(tasks, run.top.cut, seconds, run.top.bar))
            cluster.submit(job)
        if finished := cluster.collect():
            job, report = finished
            running.remove(job)
            spent += report.seconds
            run.tasks.extendleft(reversed(report.left))
            run.remote_work = run.remote_work.plus(report.work)
            run.top.absorb(report.found)
            run.take_reports(report.of_features)
    run.tasks.extend(task for job in running for task in job.tasks)
