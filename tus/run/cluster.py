"""Searches a run's tasks on a cluster.

A job is a cut, and some tasks or an errand. It searches for a moment, then returns its finds and the tasks left over.
Workers keep only what they can build again, so a job that dies with its worker is simply run again.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any, Protocol

from ..native import clock
from ..search.core.bar import Bar
from ..search.core.explorer import SLICE, Explorer
from ..search.core.problem import Builder, Problem
from ..search.core.run import Run
from ..search.core.tasks import Task, Work
from ..search.core.top_list import Found, TopList

# Short jobs spread the work and the cut quickly; long ones waste less on rebuilding their projections.
SHORTEST_JOB = 0.05
LONGEST_JOB = 0.5
RECORDS_PER_SECOND = 200_000_000  # roughly; it only sizes errands


@dataclass(eq=False)
class Job:
    tasks: list[Task]
    cut: int
    seconds: float
    bar: Bar | None = None
    arrivals: tuple[Builder, ...] = ()
    errand: Any = None


@dataclass
class Report:
    found: Found
    left: list[Task]
    work: Work
    of_features: dict[type, Any]
    seconds: float
    outcome: Any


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
    outcome = job.errand and job.errand.carry_out(explorer)
    for builder in job.arrivals:
        explorer.admit(builder)
    while explorer.busy or waiting:
        if not explorer.busy:
            explorer.start(waiting.popleft())
        explorer.advance(SLICE)
        if clock() - started >= job.seconds:
            break
    left = [*explorer.abandon(), *waiting]
    return Report(explorer.top.found(), left, explorer.work, explorer.reports(), clock() - started, outcome)


def _take_share(tasks: deque[Task], shares: int) -> list[Task]:
    """One of so many shares. While there are too few tasks, the one with the most children is halved."""
    while len(tasks) < shares:
        widest = max(range(len(tasks)), key=lambda index: len(tasks[index].children))
        if len(tasks[widest].children) < 2:
            break
        tasks[widest], half = tasks[widest].halves()
        tasks.append(half)
    return [tasks.popleft() for _ in range(max(1, len(tasks) // shares))]


def _next_job(run: Run, slots: int, idle: int, spent: float) -> Job | None:
    seconds = min(max(spent / slots / 10, SHORTEST_JOB), LONGEST_JOB)
    if errand := run.next_errand(int(seconds * RECORDS_PER_SECOND) + 1):
        return Job([], run.top.cut, seconds, run.top.bar, errand=errand)
    if not run.tasks:
        return None
    tasks = _take_share(run.tasks, 2 * slots)
    return Job(tasks, run.top.cut, seconds if len(run.tasks) >= idle else SHORTEST_JOB, run.top.bar, run.arrivals)


def _take_report(run: Run, job: Job, report: Report) -> None:
    run.tasks.extendleft(reversed(report.left))
    run.remote_work = run.remote_work.plus(report.work)
    run.top.absorb(report.found)
    if job.errand:
        run.ask("take_outcome", report.outcome)
    else:
        run.remote_walked += report.work.records
    run.take_reports(report.of_features)


def search_on_cluster(run: Run, cluster: Cluster) -> None:
    running: set[Job] = set()
    spent = 0.0
    while (run.tasks or any(job.tasks for job in running)) and not run.stop.is_set():
        slots = cluster.slots
        while len(running) < slots and (job := _next_job(run, slots, slots - len(running), spent)):
            running.add(job)
            cluster.submit(job)
        if finished := cluster.collect():
            running.remove(finished[0])
            spent += finished[1].seconds
            run.remote_tasks = [task for job in running for task in job.tasks]
            _take_report(run, *finished)
    run.tasks.extend(task for job in running for task in job.tasks)
