"""What a reproduction found, in words and in the tables behind them."""

import math
from collections import Counter

import pandas as pd

from tus.internal import counted

from .claims import DRAWN, LOST, MEASURES, NOT_TESTED, WON, Verdict, listed, on_paper_data, papers_crossing, share_of
from .comparisons import RATIOS, above, compare, noise_of, typical, with_spans
from .rows import COUNTERS
from .tables import Table, figure

_ENOUGH_KS, _ENOUGH_SECONDS = 4, 10
_VERBS = {
    "holds": ("holds", "hold"),
    "partly": ("holds partly", "hold partly"),
    "not refuted": ("is not refuted", "are not refuted"),
    "draw": ("is a draw", "are draws"),
    "no": ("does not hold", "do not hold"),
    NOT_TESTED: ("was not tested", "were not tested"),
}
TERMS = (
    "A **candidate** is a pattern whose projected database, that is, what is left of each sequence after it, is built. "
    "A **node** is a candidate whose extensions are then looked for. **Records** are the items and match positions "
    "that are read in all that. ξ\\* is the lowest utility among the top k.\n"
)


def lack_of_evidence(frame: pd.DataFrame) -> str | None:
    runs = frame[on_paper_data(frame) & (frame["status"] != "unavailable")]
    if (
        len(runs)
        and runs.groupby("dataset")["k"].nunique().min() >= _ENOUGH_KS
        and (
            runs["time_limit"][runs["status"] == "timeout"] >= _ENOUGH_SECONDS
        ).all()  # a finished run's is of no account
    ):
        return None
    return (
        "This run is no evidence for or against the paper: it has too few values of k, or too short a time limit. "
        "It shows only that the experiment runs."
    )


def opening(
    verdicts: list[Verdict], by_records: list[Verdict], plain: pd.DataFrame, printed: pd.DataFrame
) -> list[str]:
    """Six sentences."""
    runs = with_spans(plain[on_paper_data(plain)])
    gap = compare(runs, "naive", "tus")
    return [
        _tally(verdicts),
        _agreement(verdicts, by_records),
        _speed_up(gap),
        _cause(typical(gap)),
        _losses(printed),
        _ours(compare(runs, "tus", "fast")),
    ]


def _tally(verdicts: list[Verdict]) -> str:
    counts, fragile = Counter(each.verdict for each in verdicts), sum(bool(each.turned_by) for each in verdicts)
    parts = [f"{counts[verdict]} {verbs[counts[verdict] > 1]}" for verdict, verbs in _VERBS.items() if counts[verdict]]
    caution = (
        f", and leaving out one seed, one k or one data set would turn {fragile} of these verdicts" if fragile else ""
    )
    return f"Of the paper's seven claims, {listed(parts)}{caution}."


def _agreement(by_time: list[Verdict], by_records: list[Verdict]) -> str:
    others = [
        f"claim {number} {_VERBS[counted_one.verdict][0]}"
        for number, (timed, counted_one) in enumerate(zip(by_time, by_records, strict=True), 1)
        if timed.verdict != counted_one.verdict
    ]
    outcome = f"{listed(others)}, and the other verdicts stand" if others else "every verdict stands"
    return f"Judged by the records read, which are the same on every machine, {outcome}."


def _speed_up(gap: pd.DataFrame) -> str:
    if not gap["finished"].any():
        return "TUS and TUSNaive never both finished a run."
    alone = int((gap["high"].eq(math.inf) & (gap["low"] > 0)).sum())
    more = f", and it finished {counted(alone, 'run')} in which TUSNaive was stopped" if alone else ""
    return f"Where both finished, TUS was {_range(gap['seconds'])} times as fast as TUSNaive{more}."


def _range(ratios: pd.Series) -> str:
    return f"{figure(ratios.min())} to {figure(ratios.max())}"


def _cause(ratios: pd.Series) -> str:
    if ratios[["seconds", "candidates", "records"]].isna().any():
        return "No run shows where that difference comes from."
    return (
        f"TUSNaive typically builds {figure(ratios['candidates'])} times as many candidates as TUS, reads "
        f"{figure(ratios['records'])} times as many records, and takes {figure(ratios['seconds'])} times as long."
    )


def _losses(printed: pd.DataFrame) -> str:
    shares = (printed["lost"].astype(float) / printed["true_patterns"].astype(float)).dropna()
    runs = counted(len(shares), "run")
    if shares.empty:
        return "TUS as the paper prints it, whose bounds can lose patterns, has no finished run here."
    if not shares.any():
        return f"TUS as the paper prints it lost no pattern in {runs}, though its bounds allow that."
    return (
        f"TUS as the paper prints it lost or misvalued patterns in {(shares > 0).sum()} of {runs}, "
        f"at worst {shares.max():.0%} of the answer, whereas every other algorithm here is exact."
    )


def _ours(ratios: pd.DataFrame) -> str:
    if not ratios["finished"].any():
        return "TUS-Fast, our own algorithm, has no run to compare with TUS."
    return f"TUS-Fast, our own algorithm, was {_range(ratios['seconds'])} times as fast as TUS."


def verdict_table(verdicts: list[Verdict], by_records: list[Verdict]) -> Table:
    rows = [
        (number, each.claim, each.words, other.words, each.reason)
        for number, (each, other) in enumerate(zip(verdicts, by_records, strict=True), 1)
    ]
    return Table(
        "A verdict is fragile if it would be another without one seed, one k or one data set.",
        ("", "Claim", "By time", "By records", "Reason, by time"),
        rows,
    )


def figures_table(verdicts: list[Verdict], measure: str) -> Table:
    rows = []
    for number, each in enumerate(verdicts, 1):
        outcomes = each.tests["outcome"]
        counts = [*(int((outcomes == outcome).sum()) for outcome in (WON, DRAWN, LOST)), int(outcomes.isna().sum())]
        share = f"{share_of(each.tests, WON):.0%}" if outcomes.notna().any() else "-"
        ratios = ["-" if each.ratios is None else figure(each.ratios[name]) for name in RATIOS]
        rows.append((number, *counts, share, each.pair or "-", *ratios, "; ".join(each.turned_by) or "-"))
    header = (
        "",
        "Won",
        "Drawn",
        "Lost",
        "Open",
        "Won by weight",
        "Ratio",
        "Time",
        *map(str.capitalize, COUNTERS),
        "Turns without",
    )
    return Table(
        f"The tests of each claim, by {MEASURES[measure]}. "
        "The ratios are geometric means over the runs that both finished.",
        header,
        rows,
    )


def crossings_table(plain: pd.DataFrame) -> Table:
    ratios = compare(with_spans(plain[on_paper_data(plain)]), "naive_sort", "naive_insert")
    rows = []
    for (dataset, seed), series in ratios.assign(outcome=above(ratios, 1).fillna(math.inf)).groupby(
        ["dataset", "seed"]
    ):
        ks = (
            ", ".join(f"{k:,}" for k in series["k"][series["outcome"] == each]) or "-"
            for each in (WON, DRAWN, LOST, math.inf)
        )
        rows.append((dataset, seed if str(seed).isdigit() else "-", f"{papers_crossing(str(dataset)):,}", *ks))
    header = ("Data set", "Seed", "The paper's crossing", "+I ahead", "Level", "+S ahead", "Open")
    return Table(
        "Claim 4: the k past which the paper has +S ahead, and the values of k at which each led here.", header, rows
    )


def method(plain: pd.DataFrame) -> str:
    return (
        "A test compares two times for mining alone, at one k and seed of DS1 to DS4, and the four data sets weigh the "
        "same. Claim 2 has a test for each step from one k to the next. Claim 4 has one for each seed, "
        "from its smallest and its largest k. A claim *holds* if it wins three quarters of its tests, and holds "
        "*partly* if it wins a quarter. Otherwise it is a *draw* if more are drawn than lost, and else a *no*.\n\n"
        "A test is drawn if noise could turn it: a run's time is the range of its repeats, and is taken to be at least "
        f"{noise_of(plain):.1%} wide (the median over runs with three repeats, if there are any). "
        "In every claim, a run that was stopped takes at least as long as it ran. A test that this bound does not "
        "decide is *open*, and does not count. Nor does a run that was skipped.\n\n"
        "By records the tests are the same, and have no noise. Only how far a stopped run got depends on the machine. "
        "Claim 5 is judged against USpan with SRU: TUS's own pruning, handed ξ\\* from the start.\n"
    )
