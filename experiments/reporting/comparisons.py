"""Two algorithms side by side, case by case, with what the noise of the repeats leaves open."""

import math

import numpy as np
import pandas as pd

from .rows import COUNTERS, SEED, STOPPED

RATIOS = ("seconds", *COUNTERS)
_ENOUGH_REPEATS = 3
_ASSUMED_NOISE = 0.1  # where no run was repeated often enough to tell


def noise_of(runs: pd.DataFrame) -> float:
    """The median spread of a run's repeats, as a share of its time."""
    repeated = runs[(runs["status"] == "ok") & (runs["repeats"] >= _ENOUGH_REPEATS)]
    spreads = (repeated["slowest"] - repeated["fastest"]) / repeated["seconds"]
    return float(spreads.median()) if len(spreads) else _ASSUMED_NOISE


def with_spans(runs: pd.DataFrame, measure: str = "seconds") -> pd.DataFrame:
    """The runs that happened, each with the `least` and the `most` of the measure. A limit is a bound."""
    runs = runs[runs["status"].isin(["ok", *STOPPED])]
    runs = runs.astype(dict.fromkeys((*RATIOS, "fastest", "slowest", "time_limit"), float))
    finished, margin = runs["status"] == "ok", 1 + noise_of(runs) / 2
    runs = runs.assign(finished=finished, seed=runs[SEED].map(str))
    if measure != "seconds":
        return runs.assign(least=runs[measure].fillna(0), most=runs[measure].where(finished).fillna(math.inf))
    until_stopped = runs["seconds"].clip(upper=runs["time_limit"])
    return runs.assign(
        least=(runs["seconds"] / margin).clip(upper=runs["fastest"]).where(finished, until_stopped),
        most=(runs["seconds"] * margin).clip(lower=runs["slowest"]).where(finished, math.inf),
    )


def compare(runs: pd.DataFrame, slow: str, quick: str) -> pd.DataFrame:
    """A row for each data set, seed and k, in the order of k. `runs` come from `with_spans`.

    The ratio of `slow`'s span to `quick`'s lies from `low` to `high`. Where both `finished`, each of `RATIOS` is given.
    """
    case = ["dataset", "seed", "k"]
    pairs = runs[runs["name"] == slow].merge(runs[runs["name"] == quick], on=case, suffixes=("", "_quick"))
    finished = pairs["finished"] & pairs["finished_quick"]
    ratios = {name: (pairs[name] / pairs[f"{name}_quick"]).where(finished) for name in RATIOS}
    low, high = pairs["least"] / pairs["most_quick"], pairs["most"] / pairs["least_quick"]
    ratios = {name: ratio.where(ratio.between(0, math.inf, inclusive="neither")) for name, ratio in ratios.items()}
    return pairs[case].assign(finished=finished, low=low, high=high, **ratios).sort_values("k", kind="stable")


def growth(ratios: pd.DataFrame) -> pd.DataFrame:
    """In the same form, each ratio over that at the next smaller k of its data set and seed."""
    before = ratios.groupby(["dataset", "seed"])[["low", "high", "finished", *RATIOS]].shift()
    changes = {name: ratios[name] / before[name] for name in RATIOS}
    low, high = ratios["low"] / before["high"], ratios["high"] / before["low"]
    return ratios.assign(low=low, high=high, finished=ratios["finished"] & before["finished"].eq(True), **changes)[
        before["low"].notna()
    ]


def typical(ratios: pd.DataFrame) -> pd.Series:
    """The geometric mean of each ratio where both finished, with data sets weighing the same."""
    logs = np.log(ratios[list(RATIOS)].astype(float))
    return np.exp(logs.groupby(ratios["dataset"]).mean().mean())


def above(ratios: pd.DataFrame, factor: float) -> pd.Series:
    """For each case 1 if the ratio is above `factor`, -1 if below, 0 for a draw, and NaN if a limit hides it."""
    sign = (ratios["low"] > factor).astype(float) - (ratios["high"] < factor).astype(float)
    return sign.where(ratios["finished"] | (sign != 0))
