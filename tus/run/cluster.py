"""Searches a run's tasks on a cluster.

A job is a threshold, with some tasks or a side task. It searches for a moment, then returns its finds and what is left.
Workers keep only what they can build again, so a job that dies with its worker is simply run again.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any, Protocol

from ..native import clock
from ..search.core.problem import Builder, Problem
from ..search.core.run import Planner, Run, SideTask
from ..search.core.worker import Task, Work, Worker
from ..search.toplist.ties import KthPattern
from ..search.toplist.top_list import Found, TopList
from ..search.tuning import SLICE

# Short jobs spread the work and the threshold quickly; long ones waste less on rebuilding their projections.
SHORTEST_JOB = 0.05
LONGEST_JOB = 0.5
RECORDS_PER_SECOND = 200_000_000  # roughly; it only sizes side tasks


@dataclass(eq=False)
class Job:
    tasks: list[Task]
    threshold: int
    seconds: float
    kth_pattern: KthPattern | None = None
    late_features: tuple[Builder, ...] = ()
    side_task: SideTask | None = None


@dataclass
class JobReport:
    found: Found
    left: list[Task]
    work: Work
    for_planners: list[Any]
    seconds: float
    outcome: Any  # of the side task


class Cluster(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    def submit(self, job: Job) -> None: ...

    def collect(self) -> tuple[Job, JobReport] | None:
        """A finished job, or None after a short wait."""


def run_job(problem: Problem, job: Job) -> JobReport:
    started, waiting = clock(), deque(job.tasks)
    worker = Worker(problem, TopList(problem.goal._replace(threshold=job.threshold)))
    worker.top.tighten_kth_pattern(job.kth_pattern)
    outcome = job.side_task and job.side_task.carry_out(worker)
    for builder in job.late_features:
        worker.admit(builder)
    while worker.busy or waiting:
        if not worker.busy:
            worker.start(waiting.popleft())
        worker.advance(SLICE)
        if clock() - started >= job.seconds:
            break
    left = [*worker.abandon(), *waiting]
    return JobReport(worker.top.found(), left, worker.work, worker.reports(), clock() - started, outcome)


def _take_share(tasks: deque[Task], shares: int) -> list[Task]:
    """One of so many shares. While there are too few tasks, the one with the most children is halved."""
    while len(tasks) < shares:
        widest = max(range(len(tasks)), key=lambda index: len(tasks[index].children))
        if len(tasks[widest].children) < 2:
            break
        tasks[widest], half = tasks[widest].halves()
        tasks.append(half)
    return [tasks.popleft() for _ in range(max(1, len(tasks) // shares))]


def _next_job(run: Run, slots: int, idle: int, spent: float) -> tuple[Job, Planner | None] | None:
    """With the planner whose side task it is."""
    seconds, top = min(max(spent / slots / 10, SHORTEST_JOB), LONGEST_JOB), run.top
    if due := run.next_side_task(int(seconds * RECORDS_PER_SECOND) + 1):
        return Job([], top.threshold, seconds, top.kth_pattern, side_task=due[1]), due[0]
    if not run.tasks:
        return None
    tasks = _take_share(run.tasks, 2 * slots)
    seconds = seconds if len(run.tasks) >= idle else SHORTEST_JOB
    return Job(tasks, top.threshold, seconds, top.kth_pattern, run.late_features), None


def _take_report(run: Run, planner: Planner | None, report: JobReport) -> None:
    run.tasks.extendleft(reversed(report.left))
    run.remote_work = run.remote_work.plus(report.work)
    run.top.absorb(report.found)
    if planner:
        planner.take_outcome(run, report.outcome)
    else:
        run.remote_walked += report.work.records
    run.take_reports(report.for_planners)


def search_on_cluster(run: Run, cluster: Cluster) -> None:
    running: dict[Job, Planner | None] = {}  # a side task may outlast its round
    for _ in run.rounds():
        _work_off(run, cluster, running)


def _work_off(run: Run, cluster: Cluster, running: dict[Job, Planner | None]) -> None:
    spent = 0.0
    while (run.tasks or any(job.tasks for job in running)) and not run.stop.is_set():
        slots = cluster.slots
        while len(running) < slots and (due := _next_job(run, slots, slots - len(running), spent)):
            job, running[job] = due
            cluster.submit(job)
        if finished := cluster.collect():
            planner = running.pop(finished[0])
            spent += finished[1].seconds
            run.remote_tasks = [task for job in running for task in job.tasks]
            _take_report(run, planner, finished[1])
    run.tasks.extend(task for job in running for task in job.tasks)
