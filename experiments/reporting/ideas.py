"""What each idea since 2012 buys on one engine, and our candidates beside those of the published code."""

import math
from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from . import figures
from .claims import listed
from .tables import Table, figure

_BASELINE = "naive"
# By strategy or algorithm, in the order shown.
_IDEAS = {
    "sru": "2013  SRU",
    "pre_insertion": "2013  pre-insertion",
    "sorting": "2013  sorting by SPU",
    "rsu": "2016  RSU",
    "two_sequences": "2021  2-sequences first",
    "peu_order": "2021  order by PEU",
    "trsu": "2023  TRSU",
    "iip": "2023  irrelevant items",
    "one_pass": "today  one-pass scoring",
}
_ALGORITHMS = {
    "tus": "2013  TUS",
    "hus_span": "2016  HUS-Span",
    "tkus": "2021  TKUS",
    "husp_trsu": "2023  HUSP-SP's bounds",
    "fast": "today  TUS-Fast",
}
_MEASURES = {"candidates": "Fewer candidates", "records": "Fewer records", "seconds": "Less time"}
_COUNTERPARTS = {"tkus": "tkus_java", "husp_trsu": "husp_sp"}
_WIDE_GAP = 2


def gains(runs: pd.DataFrame) -> pd.DataFrame:
    """For each idea and data set, the baseline's figures over its own. Only where both finished."""
    runs = runs[runs["status"] == "ok"]
    ideas = runs["plus"].where(runs["name"] == _BASELINE, runs["name"])
    baseline = runs[ideas.isna()].set_index("dataset")[list(_MEASURES)]
    own = runs.assign(idea=ideas).dropna(subset="idea").set_index(["idea", "dataset"])[list(_MEASURES)]
    return own.astype(float).rdiv(baseline.astype(float), level="dataset").replace(math.inf, math.nan).dropna(how="all")


def _means(gained: pd.DataFrame) -> pd.DataFrame:
    return gained.map(math.log).groupby("idea").mean().map(math.exp)


def table(runs: pd.DataFrame) -> Table:
    gained = gains(runs)
    means, counts = _means(gained), gained.groupby("idea").size()
    rows = [
        (" ".join(label.split()), "alone" if idea in _IDEAS else "whole", counts[idea], *map(figure, means.loc[idea]))
        for idea, label in (_IDEAS | _ALGORITHMS).items()
        if idea in means.index
    ]
    caption = (
        "USpan with a rising threshold, over the same search with one idea or a whole algorithm, "
        f"at k = {runs['k'].iloc[0]} on one thread. Geometric means over the data sets on which both finished. "
        "HUS-Span and HUSP-SP were made for a fixed threshold, and have no way to raise it early."
    )
    return Table(caption, ("Idea", "", "Data sets", *_MEASURES.values()), rows)


def drawing(runs: pd.DataFrame) -> Figure:
    gained, labels = gains(runs), _IDEAS | _ALGORITHMS
    places = {idea: place + (idea in _ALGORITHMS) for place, idea in enumerate(labels)}
    result = Figure(figsize=(11, 5.5), layout="constrained")
    for panel, (measure, title) in zip(result.subplots(1, 3, sharey=True), _MEASURES.items(), strict=True):
        means = _means(gained)[measure]
        panel.barh(means.index.map(places), means - 1, 0.7, left=1, color="0.85", label="geometric mean")
        for index, (dataset, own) in enumerate(gained[measure].groupby("dataset", sort=False)):
            rows = own.index.get_level_values("idea").map(places)
            panel.plot(own, rows, label=dataset, **figures.style(index) | {"linestyle": ""})
        figures.log_axis(panel.xaxis)
        panel.axvline(1, color="0.3", linewidth=0.8)
        panel.axhline(len(_IDEAS), color="0.6", linewidth=0.8)
        panel.set(title=title, xlabel="USpan (2012) over this", ylim=(len(labels) + 0.7, -0.7))
        panel.set_yticks(list(places.values()), list(labels.values()), fontsize=9)
    result.axes[0].set_ylabel("whole algorithms" + " " * 30 + "each idea alone")
    result.legend(*result.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    return result


def _pairs(runs: pd.DataFrame) -> Iterator[tuple[pd.Series, pd.Series]]:
    finished = runs[(runs["status"] == "ok") & runs["candidates"].notna()]
    for _, ours in finished[finished["name"].isin(list(_COUNTERPARTS))].iterrows():
        theirs = finished[(finished["name"] == _COUNTERPARTS[ours["name"]]) & (finished["dataset"] == ours["dataset"])]
        if len(theirs):
            yield ours, theirs.iloc[0]


def candidates_table(runs: pd.DataFrame) -> Table:
    rows = [
        (
            *(ours["dataset"], ours["k"], ours["algorithm"], figure(ours["candidates"])),
            *(theirs["algorithm"], figure(theirs["candidates"]), figure(theirs["candidates"] / ours["candidates"])),
        )
        for ours, theirs in _pairs(runs)
    ]
    caption = (
        "Candidates whose projection is built. The TKUS code also counts those that RSU drops, which are taken off. "
        "HUSP-TRSU is handed the same threshold as HUSP-SP."
    )
    return Table(caption, ("Data set", "k", "Ours", "Candidates", "Published code", "Candidates", "Over ours"), rows)


def gaps(runs: pd.DataFrame) -> str:
    wide = [
        f"{ours['algorithm']} on {ours['dataset']}"
        for ours, theirs in _pairs(runs)
        if not 1 / _WIDE_GAP <= theirs["candidates"] / ours["candidates"] <= _WIDE_GAP
    ]
    return f"{f'For {listed(wide)} the counts differ' if wide else 'No two counts differ'} by more than two times.\n"
