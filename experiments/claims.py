"""The paper's six claims, each tested on the runs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

METHOD = (
    "A claim *holds* if at least three quarters of its tests pass, holds *partly* if at least a quarter do, "
    "and is otherwise a *no*. A run that reached a limit, or was skipped after one that did, counts as taking "
    "at least the time limit. A test that this leaves undecided is not counted."
)


class Verdict(NamedTuple):
    claim: str
    verdict: str
    evidence: str


class Ratio(NamedTuple):
    """How many times longer one algorithm took than another: somewhere from `low` to `high`."""

    dataset: str
    k: int
    low: float
    high: float

    def at_least(self, factor: float) -> bool | None:
        return True if self.low >= factor else False if self.high < factor else None


def _ratios(runs: pd.DataFrame, slow: str, quick: str) -> list[Ratio]:
    def span(run: pd.Series) -> tuple[float, float]:
        return (run["seconds"], run["seconds"]) if run["status"] == "ok" else (run["time_limit"], math.inf)

    ratios = []
    for (dataset, k), case in runs.groupby(["dataset", "k"]):
        by_name = case.set_index("name")
        if slow in by_name.index and quick in by_name.index:
            (a_low, a_high), (b_low, b_high) = span(by_name.loc[slow]), span(by_name.loc[quick])
            ratios.append(Ratio(dataset, k, a_low / b_high, a_high / b_low))
    return ratios


def _ends(ratios: list[Ratio]) -> Iterator[tuple[Ratio, Ratio]]:
    """For each data set, the ratios at the smallest and the largest k where both finished."""
    for dataset in dict.fromkeys(ratio.dataset for ratio in ratios):
        exact = [ratio for ratio in ratios if ratio.dataset == dataset and ratio.low == ratio.high]
        if len(exact) > 1:
            yield exact[0], exact[-1]


def _range(ratios: list[Ratio]) -> str:
    exact = [ratio.low for ratio in ratios if ratio.low == ratio.high]
    return f"; from {min(exact):.2g} to {max(exact):.3g} times where both finished" if exact else ""


def _verdict(claim: str, tests: list[bool | None], passing: str) -> Verdict:
    decided = [test for test in tests if test is not None]
    if not decided:
        return Verdict(claim, "not tested", "no run decides it")
    share = sum(decided) / len(decided)
    verdict = "holds" if share >= 3 / 4 else "partly" if share >= 1 / 4 else "no"
    return Verdict(claim, verdict, f"{sum(decided)} of {len(decided)} {passing}")


def judge(frame: pd.DataFrame) -> list[Verdict]:
    stopped = frame["status"].isin(["timeout", "memory"]) | frame["message"].astype(str).str.contains(" at k = ")
    runs = frame[(frame["status"] == "ok") | stopped]
    gap, to_uspan = _ratios(runs, "naive", "tus"), _ratios(runs, "tus", "uspan")
    gains = [ratio for name in ("tus", "naive_insert", "naive_sort") for ratio in _ratios(runs, "naive_sru", name)]
    hardest = runs[(runs["name"] == "naive") & runs["dataset"].str.contains("DS4") & (runs["k"] == 20)]
    return [
        _verdict(
            "TUS is generally 10 to 1000+ times faster than TUSNaive",
            [ratio.at_least(10) for ratio in gap],
            f"cases are at least 10 times faster{_range(gap)}",
        ),
        _verdict(
            "That gap grows with k",
            [last.low > first.low for first, last in _ends(gap)],
            "data sets have a wider gap at the largest k that both finished than at the smallest",
        ),
        _verdict(
            "TUS, TUSNaive+I and TUSNaive+S are generally faster than TUSNaive+",
            [ratio.at_least(1) for ratio in gains],
            f"comparisons are faster{_range(gains)}",
        ),
        _verdict(
            "+I beats +S at small k, and +S wins past some k",
            [first.low > 1 > last.low for first, last in _ends(_ratios(runs, "naive_sort", "naive_insert"))],
            "data sets have +I ahead at the smallest k and +S ahead at the largest that both finished",
        ),
        _verdict(
            "TUS is close to a threshold miner that is handed ξ*",
            [None if (slower := ratio.at_least(2)) is None else not slower for ratio in to_uspan],
            f"cases take under twice USpan's time{_range(to_uspan)}",
        ),
        _verdict(
            "TUSNaive does not finish DS4 at k = 20",
            list(hardest["status"] != "ok"),
            f"cases unfinished within {hardest['time_limit'].max():g} s; the paper waited 24 hours",
        ),
    ]
