"""The paper's seven claims, each tested on the runs."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from .comparisons import above, compare, growth, typical, with_spans
from .tables import figure

CROSSINGS = {"DS1": 1000, "DS2": 1000, "DS3": 2000, "DS4": 20}  # the k past which the paper has +S ahead of +I
WON, DRAWN, LOST = 1, 0, -1  # a test's outcome, which is NaN if a limit leaves it open
NOT_TESTED = "not tested"
MEASURES = {"seconds": "time", "records": "records read"}
_SPEED_UP = 10  # the least that the paper claims
_CLOSE = 2  # our reading of "close"
_HARD_K = 20
_CASE = ["dataset", "seed", "k"]


class Verdict(NamedTuple):
    claim: str
    verdict: str
    reason: str  # one sentence
    tests: pd.DataFrame  # a row for each, with its data set, seed, k and `outcome`
    pair: str | None = None  # whose ratios these are
    ratios: pd.Series | None = None
    turned_by: tuple[str, ...] = ()  # the data sets, seeds and values of k without which the verdict would be another

    @property
    def words(self) -> str:
        return f"{self.verdict}, but fragile" if self.turned_by else self.verdict


def on_paper_data(frame: pd.DataFrame) -> pd.Series:
    return frame["dataset"].str.contains(r"\bDS[1-4]\b")


def papers_crossing(dataset: str) -> int:
    return next(k for name, k in CROSSINGS.items() if name in dataset)


def listed(phrases: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def judge(frame: pd.DataFrame, measure: str = "seconds", with_fragility: bool = True) -> list[Verdict]:
    """`frame` has a row for each algorithm, data set, seed and k. The reasons are worded for time."""
    runs = with_spans(frame[on_paper_data(frame)], measure)
    judged = partial(_judge_claim, with_fragility=with_fragility)
    improved = [compare(runs, "naive_sru", name) for name in ("tus", "naive_insert", "naive_sort")]
    gap = compare(runs, "naive", "tus")
    return [
        judged(
            "TUS is generally 10 to 1000+ times faster than TUSNaive",
            f"TUS was over {_SPEED_UP} times as fast",
            "TUSNaive over TUS",
            gap,
            _above(_SPEED_UP),
        ),
        judged(
            "That gap grows with k",
            "The gap grew from one k to the next",
            "that ratio over the same at the k before",
            gap,
            lambda ratios: _above(1)(growth(ratios)),
        ),
        judged(
            "TUS, TUSNaive+I and TUSNaive+S are generally faster than TUSNaive+",
            "They were faster",
            "TUSNaive+ over them",
            pd.concat(improved, ignore_index=True),
            _above(1),
        ),
        judged(
            "+I beats +S at small k, and +S wins past some k",
            "The lead passed from +I to +S",
            None,
            compare(runs, "naive_sort", "naive_insert"),
            _lead_changes,
        ),
        judged(
            "TUS is close to a threshold miner that is handed ξ*",
            f"TUS took under {_CLOSE} times as long as USpan with SRU",
            "TUS over USpan+SRU",
            compare(runs, "tus", "uspan_sru"),
            lambda ratios: ratios.assign(outcome=-above(ratios, _CLOSE)),
        ),
        _does_not_finish(runs[runs["dataset"].str.contains("DS4") & (runs["k"] == _HARD_K)], measure),
        judged(
            "SRU is effective: TUSNaive+ is faster than TUSNaive",
            "TUSNaive+ was faster",
            "TUSNaive over TUSNaive+",
            compare(runs, "naive", "naive_sru"),
            _above(1),
        ),
    ]


Test = Callable[[pd.DataFrame], pd.DataFrame]  # from ratios to tests


def _above(factor: float) -> Test:
    return lambda ratios: ratios.assign(outcome=above(ratios, factor))


def _lead_changes(ratios: pd.DataFrame) -> pd.DataFrame:
    """A test for each data set and seed, from its smallest and its largest k that no limit leaves open."""
    tests = []
    for (dataset, seed), series in _above(1)(ratios).groupby(["dataset", "seed"]):
        decided, outcome = series.dropna(subset="outcome"), math.nan
        if len(decided) > 1:
            outcome = min(decided["outcome"].iloc[0], -decided["outcome"].iloc[-1])
            if (
                outcome != WON
                and decided["outcome"].iloc[0] == WON
                and decided["k"].iloc[-1] <= papers_crossing(str(dataset))
            ):
                outcome = math.nan  # the paper does not say that +S leads by then
        tests.append((dataset, seed, series["k"].max(), outcome))
    return pd.DataFrame(tests, columns=[*_CASE, "outcome"])


def share_of(tests: pd.DataFrame, outcome: int) -> float:
    """Among the tests that are not open, with data sets weighing the same."""
    decided = tests.dropna(subset="outcome")
    return round(float((decided["outcome"] == outcome).groupby(decided["dataset"]).mean().mean()), 9)


def _verdict_of(tests: pd.DataFrame) -> str:
    if tests["outcome"].isna().all():
        return NOT_TESTED
    won, drawn, lost = (share_of(tests, outcome) for outcome in (WON, DRAWN, LOST))
    return "holds" if won >= 3 / 4 else "partly" if won >= 1 / 4 else "draw" if drawn > lost else "no"


def _judge_claim(
    claim: str, success: str, pair: str | None, ratios: pd.DataFrame, test: Test, with_fragility: bool
) -> Verdict:
    verdict, turned_by = _verdict_of(tests := test(ratios)), []
    for dataset, own in ratios.groupby("dataset") if with_fragility else ():
        if _verdict_of(test(ratios.drop(own.index))) not in (verdict, NOT_TESTED):
            turned_by.append(f"all of {dataset}")
        for name in ("seed", "k"):
            for value, rows in own.groupby(name, sort=False) if own[name].nunique() > 1 else ():
                if _verdict_of(test(ratios.drop(rows.index))) not in (verdict, NOT_TESTED):
                    turned_by.append(f"{name} = {value} on {dataset}")
    return Verdict(
        claim, verdict, _reason(success, tests), tests, pair, typical(tests) if pair else None, tuple(turned_by)
    )


def _reason(success: str, tests: pd.DataFrame) -> str:
    decided = tests.dropna(subset="outcome")
    if decided.empty:
        return "No run decides it."
    shares = (decided["outcome"] == WON).groupby(decided["dataset"]).mean()
    how_often = {
        "always": shares == 1,
        "mostly": (shares > 0.5) & (shares < 1),
        "at times": (shares > 0) & (shares <= 0.5),
        "never": shares == 0,
    }
    counts = tests["outcome"].groupby(tests["dataset"]).agg(["count", "size"])
    names = {
        name: name if done == count else f"{name} ({done} of {count} decided)"
        for name, done, count in counts.itertuples()
    }
    clauses = [
        f"{word} on {listed(list(shares.index[chosen].map(names)))}"
        for word, chosen in how_often.items()
        if chosen.any()
    ]
    undecided = [f"undecided on {listed(open_ones)}"] if (open_ones := list(counts.index[counts["count"] == 0])) else []
    return f"{success}: {'; '.join([*clauses, *undecided])}."


def _does_not_finish(runs: pd.DataFrame, measure: str) -> Verdict:
    """No limit of ours comes near the paper's 24 hours, so the runs can refute this claim and cannot confirm it."""
    naive, tus = (runs[runs["name"] == name] for name in ("naive", "tus"))
    if naive["finished"].any():
        verdict, outcome, reason = "no", float(LOST), f"TUSNaive finished in {naive['seconds'].min():.3g} seconds."
    elif naive.empty or not tus["finished"].any():
        verdict, outcome = NOT_TESTED, math.nan
        reason = (
            "TUSNaive was not run there." if naive.empty else "TUS did not finish either, so the limit tells nothing."
        )
    else:
        verdict, outcome = "not refuted", float(WON)
        reason = (
            f"TUS finished in {tus['seconds'].min():.2g} seconds "
            f"and TUSNaive was stopped after {figure(naive['least'].max())}, "
            "where the paper waited 24 hours."
        )
        if measure != "seconds":
            reason = (
                f"TUSNaive had by then read {figure(naive['least'].max() / tus['most'].min())} times TUS's records."
            )
    return Verdict(
        f"TUSNaive does not finish DS4 at k = {_HARD_K}", verdict, reason, naive[_CASE].assign(outcome=outcome)
    )
