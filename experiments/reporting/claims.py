"""The paper's seven claims, each tested on the runs and explained by their counters."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from .comparisons import RATIOS, above, compare, ends, noise_of, with_spans
from .rows import COUNTERS, STOPPED
from .tables import figure

_SPEED_UP = 10  # the least that the paper claims
_CLOSE = 2  # our reading of "close"
_HARD_K = 20


class Verdict(NamedTuple):
    claim: str
    verdict: str
    evidence: str
    why: str


def on_paper_data(frame: pd.DataFrame) -> pd.Series:
    return frame["dataset"].str.contains(r"\bDS[1-4]\b")


def method(frame: pd.DataFrame) -> str:
    return (
        "The verdicts rest on DS1 to DS4, which weigh the same however many seeds and values of k each has. A claim "
        "*holds* if it wins three quarters of its tests, and holds *partly* if it wins a quarter. Otherwise it is a "
        "*draw* if more are drawn than lost, and else a *no*. A test is drawn if the noise could turn it: a run's time "
        f"is the range of its repeats, and that is taken to be at least {noise_of(frame):.1%} wide (the median over "
        "runs with three repeats, if there are any). A run that reached a limit, or was skipped after one that did, "
        "counts as taking at least the time limit, and a test that this leaves open is not counted. Claim 6 counts "
        "only a run that happened. The ratios under *Why* are geometric means over the cases that both finished."
    )


def judge(frame: pd.DataFrame) -> list[Verdict]:
    """`frame` has a row for each algorithm, data set, seed and k."""
    runs = with_spans(frame[on_paper_data(frame)])
    gap, to_uspan = compare(runs, "naive", "tus"), compare(runs, "tus", "uspan")
    improved = ("tus", "naive_insert", "naive_sort")
    gains = pd.concat([compare(runs, "naive_sru", name) for name in improved], ignore_index=True)
    sru = compare(runs, "naive", "naive_sru")
    return [
        _on_ratios("TUS is generally 10 to 1000+ times faster than TUSNaive", gap, "TUSNaive over TUS", _SPEED_UP),
        _gap_grows(gap),
        _on_ratios("TUS, TUSNaive+I and TUSNaive+S are generally faster than TUSNaive+", gains, "TUSNaive+ over them"),
        _lead_changes(compare(runs, "naive_sort", "naive_insert")),
        _on_ratios("TUS is close to a threshold miner that is handed ξ*", to_uspan, "TUS over USpan", _CLOSE, "below"),
        _does_not_finish(runs[runs["dataset"].str.contains("DS4") & (runs["k"] == _HARD_K)]),
        _on_ratios("SRU is effective: TUSNaive+ is faster than TUSNaive", sru, "TUSNaive over TUSNaive+"),
    ]


def _verdict(claim: str, tests: pd.Series, datasets: pd.Series, test: str, why: str) -> Verdict:
    """A test is 1 if won, 0 if drawn, -1 if lost and NaN if open."""
    tests = tests.dropna()
    if tests.empty:
        return Verdict(claim, "not tested", "no run decides it", "-")
    outcomes = [tests == sign for sign in (1, 0, -1)]
    won, drawn, lost = (round(outcome.groupby(datasets).mean().mean(), 9) for outcome in outcomes)
    verdict = "holds" if won >= 3 / 4 else "partly" if won >= 1 / 4 else "draw" if drawn > lost else "no"
    counts = "{} won, {} drawn, {} lost".format(*(outcome.sum() for outcome in outcomes))
    return Verdict(claim, verdict, f"{test}: {counts} ({won:.0%} won by weight)", why)


def _typical(ratios: pd.DataFrame) -> pd.Series:
    """The geometric mean of each ratio that was counted, with data sets weighing the same."""
    logs = np.log(ratios[list(RATIOS)].astype(float))
    return np.exp(logs.groupby(ratios["dataset"]).mean().mean()).dropna()


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _on_ratios(claim: str, ratios: pd.DataFrame, pair: str, factor: float = 1, side: str = "above") -> Verdict:
    typical, times = _typical(ratios), ratios["seconds"]
    counters = [name for name in COUNTERS if name in typical]
    test, why = f"{pair} is {side} {factor} in time", "No case that both finished has counters to compare"
    if times.count():
        test += f" (from {figure(times.min())} to {figure(times.max())} where both finished)"
    if counters:
        nearest = min(counters, key=lambda name: abs(math.log(typical[name] / typical["seconds"])))
        work = _listed([f"{figure(typical[name])} in {name}" for name in counters])
        why = f"{pair} is {work}, and the ratio of times, {figure(typical['seconds'])}, is nearest that of {nearest}"
    tests = above(ratios, factor) * (1 if side == "above" else -1)
    if by_limit := tests[~ratios["finished"]].count():
        why += f"; a limit that only one side reached decides {by_limit} of the {tests.count()} tests"
    return _verdict(claim, tests, ratios["dataset"], test, f"{why}.")


def _change(pair: str, first: pd.DataFrame, last: pd.DataFrame, tests: pd.Series) -> str:
    """Won tests are told apart from the others, as a mean over both could contradict the verdict."""
    words = {**{name: name for name in COUNTERS}, "seconds": "time"}
    clauses = []
    for where, chosen in {"where the test is won": tests == 1, "where it is not won": tests != 1}.items():
        before, after = _typical(first[chosen]), _typical(last[chosen])
        steps = [
            f"from {figure(before[name])} to {figure(after[name])} in {word}"
            for name, word in words.items()
            if name in before and name in after
        ]
        if steps:
            clauses.append(f"{_listed(steps)} {where} ({', '.join(first['dataset'][chosen].unique())})")
    return f"As k grows, {pair} goes {', and '.join(clauses)}."


def _gap_grows(gap: pd.DataFrame) -> Verdict:
    first, last = ends(gap)
    tests = above(first.assign(low=last["low"] / first["high"], high=last["high"] / first["low"]), 1)
    test = "The gap is wider at the largest k that both finished than at the smallest"
    why = _change("TUSNaive over TUS", first, last, tests)
    return _verdict("That gap grows with k", tests, first["dataset"], test, why)


def _lead_changes(ratios: pd.DataFrame) -> Verdict:
    first, last = ends(ratios)
    tests = np.minimum(above(first, 1), -above(last, 1))
    test = "+I is ahead at the smallest k and +S at the largest that both finished"
    why = _change("+S over +I", first, last, tests)
    return _verdict("+I beats +S at small k, and +S wins past some k", tests, first["dataset"], test, why)


def _does_not_finish(runs: pd.DataFrame) -> Verdict:
    happened = runs[runs["status"].isin(["ok", *STOPPED])]
    naive = happened[happened["name"] == "naive"]
    fates = [_fate(run) for name in ("naive", "tus") for _, run in runs[runs["name"] == name].iterrows()]
    test = f"Unfinished within {naive['time_limit'].max():g} s, where the paper waited 24 hours"
    claim = f"TUSNaive does not finish DS4 at k = {_HARD_K}"
    return _verdict(claim, 1 - 2 * naive["finished"].astype(float), naive["dataset"], test, "; ".join(fates) + ".")


def _fate(run: pd.Series) -> str:
    if run["status"] == "skipped":
        return f"{run['algorithm']} reached a limit at a smaller k"
    work = _listed([f"{figure(run[name])} {name}" for name in COUNTERS if pd.notna(run[name])])
    ending = {"ok": "finished", "timeout": "was stopped", "memory": "ran out of memory"}[run["status"]]
    return f"{run['algorithm']} {ending} after {figure(run['seconds'])} s" + (f", with {work}" if work else "")
