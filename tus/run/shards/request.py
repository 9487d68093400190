"""Puts a question to a sharded log, or says why it cannot be."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from ...model.baselines import TOGETHER
from ...model.columns import Exact
from ...model.errors import InputError
from ...model.ranking import Ranking
from ...model.shards import ShardedData, needs_memory
from ...search.constraints import Constraints
from ...search.constraints.min_support import least_sequences
from ...search.core.problem import Question
from ...search.findings.finding import Finding, absolute_total, denominator_for
from ...search.measures import RANK_BY
from ...search.toplist.top_list import Goal
from ..answer import Running
from ..dask_tasks import DaskRunner
from .pairs import pairs_in_shards
from .search import answer_in_shards


def check_question(keywords: Mapping[str, Any]) -> None:
    """By the keywords of `tus.mine`."""
    against = keywords["against"]
    is_together = isinstance(against, str) and against in TOGETHER
    refused = {
        "diverse": keywords["diverse"],
        "closed": keywords["closed"],
        "outcome": keywords["outcome"] is not None,
        f"against {against if isinstance(against, str) else 'other data'}": against is not None and not is_together,
        "a measure of your own": keywords["rank_by"] not in RANK_BY,
    }
    if name := next(filter(refused.get, refused), None):
        raise needs_memory(name)
    if is_together and (keywords["max_length"] or 3) > 2:
        raise InputError(
            f"with shards, against {against} finds pairs: give --max-length 2 (max_length=2). "
            f"{needs_memory('A longer element')}"
        )


def with_runner(db: ShardedData, client: Any, progress: bool | None) -> ShardedData:
    runner = db.runner if client is None else DaskRunner(client=client)
    return replace(db, runner=replace(runner, shows_progress=False) if progress is False else runner)


def for_whole_log(question: Question, db: ShardedData, constraints: Constraints) -> Question:
    """Of a question that was put to the log's outline."""
    question = question.limited(min_support=least_sequences(constraints.values.get("min_support", 1), len(db)))
    excess = Exact(db.decimals, denominator_for(absolute_total(db)))  # any other measure brings its own
    return question._replace(longest_elsewhere=db.totals.longest, scoring=question.scoring._replace(format=excess))


def sharded_answer(
    db: ShardedData,
    question: Question,
    finding: Finding | None,
    constraints: Constraints,
    goal: Goal,
    algorithm: str | Collection[str],
    running: Running,
) -> Ranking:
    if finding is None:
        return answer_in_shards(db, question, constraints, goal, algorithm, running)
    if algorithm != "fast":
        raise InputError("with shards, pairs are counted and not searched for: leave out algorithm")
    return pairs_in_shards(db, finding, question, goal, constraints.values.get("min_confidence"), running.seconds)
