"""A sweep as a table of data sets by algorithms, with each one's speed-up over the first."""

import math
from collections.abc import Sequence

import pandas as pd

from ..answers import Record
from .rows import PLUS, SEED, STOPPED, clock_name, flatten, setting_text, swept, with_variants
from .tables import Table, figure, joint_outcome


def speed_ups(records: Sequence[Record]) -> Table | None:
    """None unless there are two algorithms to compare."""
    frame, names = flatten(records, settings=[SEED]), [name for name in swept(records) if name not in (SEED, PLUS)]
    own = [name for name in names if name.startswith("algorithm.")]
    goals = [name for name in ("k", "min_utility") if frame[name].notna().any()]
    keys = list(dict.fromkeys([*goals, *(name for name in names if name not in own)]))
    frame["line"] = with_variants(frame, "line", own)
    first, *others = frame["line"].unique()
    if not others:
        return None
    texts = [frame[name].map(lambda value, name=name: setting_text(name, value)) for name in keys]
    rows = []
    for key, case in frame.groupby([frame["dataset"], *texts], sort=False):
        runs = {line: case[case["line"] == line] for line in (first, *others)}
        seconds = joint_outcome(runs[first]) if len(runs[first]) else "-"
        rows.append((*key, seconds, *(_speed_up(runs[first], runs[line]) for line in others)))
    caption = (
        f"Seconds of {first} for {clock_name(frame)}, and the others' speed-up over it. "
        "That is the median over seeds, with the least and the most that any seed's repeats allow."
    )
    return Table(caption, ("data set", *keys, f"{first}, seconds", *others), rows)


def _speed_up(slow: pd.DataFrame, quick: pd.DataFrame) -> str:
    slow, quick = (_with_bounds(runs).set_index(runs[SEED].map(str)) for runs in (slow, quick))
    median, low, high = (
        slow[top] / quick[bottom] for top, bottom in (("seconds",) * 2, ("least", "most"), ("most", "least"))
    )
    if not len(median) or low.isna().any():
        return "-"
    if low.min() > 0 and high.max() < math.inf:
        return figure(median.median()) + (
            f" ({figure(low.min())} to {figure(high.max())})" if low.min() < high.max() else ""
        )
    return (
        f"over {figure(low.min())}"
        if low.min() > 0
        else f"under {figure(high.max())}"
        if high.max() < math.inf
        else "-"
    )


def _with_bounds(runs: pd.DataFrame) -> pd.DataFrame:
    """A stopped run takes at least as long as it ran."""
    seconds, is_stopped = (
        runs["seconds"].astype(float).where(runs["status"].isin(["ok", *STOPPED])),
        runs["status"].isin(STOPPED),
    )
    least, most = (runs[name].astype(float).fillna(seconds).where(seconds.notna()) for name in ("fastest", "slowest"))
    return pd.DataFrame({"seconds": seconds, "least": least, "most": most.mask(is_stopped, math.inf)})
