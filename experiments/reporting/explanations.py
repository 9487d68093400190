"""Why each panel of Figure 2 looks as it does. A sentence is left out unless the records show it."""

import math
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tus.internal import counted

from .comparisons import above, compare, with_spans
from .tables import Table, figure

_CHOICES = {
    "DS1": "The paper gives the generator's parameters but no utilities, so those are our choice.",
    "DS2": "Its utilities are our choice too.",
    "DS3": "The paper names DS3 only through a reference. FoodMart is our reading of it.",
    "DS4": "The paper names DS4 only through a reference. BMS is our reading of it.",
}
_FLAT = 2  # a gap below this at every k makes a flat panel
_WORTH_A_WORD = 1.5  # a factor
_TOO_SHORT = 0.1  # seconds, for a difference to need a cause
# The records of TUSNaive over those of TUS are the product of these three ratios.
_FACTORS = {
    "Rising, without strategies": ("naive", "uspan", "what TUSNaive pays for not knowing ξ\\*"),
    "SRU at ξ*": ("uspan", "uspan_sru", "what SRU saves at ξ\\*"),
    "Ideal over TUS": ("uspan_sru", "tus", "how near TUS comes to the ideal"),
}


def sections(plain: pd.DataFrame, shared: pd.DataFrame, out: Path) -> list[str]:
    """`plain` has the runs on the paper's data, and `shared` some with a `min_support`. Both have a column `shape`."""
    texts = [
        "## Why the panels look as they do\n",
        "The last three columns split the gap in records into factors: TUSNaive over USpan at ξ\\*, USpan over USpan "
        "with SRU, and that ideal over TUS. Figures are for the first seed. A dash means that a run was stopped.\n",
    ]
    for dataset, own in plain[plain["status"] != "unavailable"].groupby("dataset", sort=False):
        runs = with_spans(own)
        if runs.empty:
            continue
        runs, key = runs[runs["seed"] == runs["seed"].iloc[0]], next(key for key in _CHOICES if key in str(dataset))
        sentences = [
            _CHOICES[key],
            *_answers(runs),
            *_gap(runs, plain["dataset"].nunique()),
            *_shared(runs, shared[shared["dataset"] == dataset]),
            *_sorting(runs),
            *_uspan(runs),
        ]
        texts += [f"### {dataset}\n", "\n".join(sentences) + "\n", _table(runs).publish(out, f"why_{key.lower()}")]
    return texts


def _ratios(runs: pd.DataFrame, slow: str, quick: str) -> pd.DataFrame:
    return compare(runs, slow, quick).set_index("k")


def _shapes(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["shape"].notna()].set_index("k").sort_index()


def _table(runs: pd.DataFrame) -> Table:
    def spread(figures: list[int]) -> str:
        least, median, most = figures
        return f"{median:,}" + (f" ({least:,} to {most:,})" if least < most else "")

    pairs = [("naive", "tus"), *(pair[:2] for pair in _FACTORS.values())]
    shapes, ratios = _shapes(runs)["shape"], [_ratios(runs, *pair)["records"] for pair in pairs]
    rows = [
        (
            k,
            *(spread(shapes[k][name]) if k in shapes else "-" for name in ("support", "length")),
            *(figure(each.get(k)) for each in ratios),
        )
        for k in sorted(runs["k"].unique())
    ]
    caption = f"{runs['dataset'].iloc[0]}: the answers' median support and length, and ratios of the records read."
    return Table(caption, ("k", "Support", "Length", "TUSNaive over TUS", *_FACTORS), rows)


def _answers(runs: pd.DataFrame) -> Iterator[str]:
    if (answers := _shapes(runs)).empty:
        return
    if single := [f"{k:,}" for k, shape in answers["shape"].items() if shape["length"][2] == 1]:
        yield f"At k = {' and '.join(single)} the answer has only single items, which pre-insertion lists at once."
    k, shape, count = answers.index[-1], answers["shape"].iloc[-1], int(answers["patterns"].iloc[-1])
    if shape.get("of_one_sequence") == count > 1:
        yield (
            f"All {count:,} patterns at k = {k:,} are deletions from one customer's history: "
            f"that sequence alone holds them, and they have {shape['length'][0]} to {shape['length'][2]} items."
        )
    elif 2 * shape["private"] > count:
        yield f"At k = {k:,}, {shape['private']:,} of the {counted(count, 'pattern')} have a support of 1."


def _gap(runs: pd.DataFrame, datasets: int) -> Iterator[str]:
    ratios = _ratios(runs, "naive", "tus")
    gap = ratios["records"].dropna()
    if len(gap) < 2:
        if stopped := int((ratios["high"] == math.inf).sum()):
            yield f"TUSNaive was stopped at {stopped} of {len(ratios)} values of k, so the gap has only a lower bound."
        return
    if len(gap) == len(ratios) and gap.max() < _FLAT:
        yield (
            f"The panel is flat: TUSNaive reads {figure(gap.min())} to {figure(gap.max())} times TUS's records. "
            f"It still carries {'a quarter' if datasets == 4 else f'1/{datasets}'} of each verdict but the sixth."
        )
        rising, sru, nearness = (
            _ratios(runs, *pair)["records"].get(gap.index[-1], math.nan) for *pair, _ in _FACTORS.values()
        )
        if min(rising, 1 / nearness) > _FLAT > sru:
            yield (
                f"At k = {gap.index[-1]:,} the work is that of raising the threshold: "
                f"TUSNaive reads {figure(rising)} times, and TUS {figure(1 / nearness)} times, "
                "what it would with ξ\\* in hand."
            )
        return
    first, last = (gap.idxmax() if gap.iloc[-1] * _WORTH_A_WORD < gap.max() else gap.index[0]), gap.index[-1]
    change = "shrinks" if gap[last] < gap[first] else "grows"
    yield (
        f"In records, the gap between TUSNaive and TUS {change} from {figure(gap[first])} at k = {first:,} "
        f"to {figure(gap[last])} at k = {last:,}."
    )
    ends = {words: _ratios(runs, *pair)["records"].reindex([first, last]) for *pair, words in _FACTORS.values()}
    changes = {words: each[last] / each[first] for words, each in ends.items() if each.notna().all()}
    if len(changes) == len(_FACTORS):
        words = (min if change == "shrinks" else max)(changes, key=changes.__getitem__)
        yield f"The factor that {change} most is {words}: from {' to '.join(map(figure, ends[words]))}."
    if (gain := _ratios(runs, "naive_sru", "naive_insert")["records"].reindex([first, last])).notna().all():
        yield (
            "The gain from pre-insertion, which lists only single items and whole sequences, "
            f"goes from {' to '.join(map(figure, gain))}."
        )
    shapes = _shapes(runs)["shape"]
    if first in shapes and last in shapes:
        (support, length), (later_support, later_length) = (
            (shapes[k]["support"][1], shapes[k]["length"][1]) for k in (first, last)
        )
        yield (
            f"Meanwhile the median pattern goes from {counted(length, 'item')} in {counted(support, 'sequence')} "
            f"to {later_length:,} in {later_support:,}."
        )


def _shared(runs: pd.DataFrame, shared: pd.DataFrame) -> Iterator[str]:
    if shared.empty:
        return
    everyone = _ratios(runs, "naive", "tus")["candidates"].dropna()
    for k, ratio in _ratios(with_spans(shared), "naive", "tus")["candidates"].dropna().items():
        without = f", and not {figure(everyone[k])}" if k in everyone else ""
        yield (
            f"With `min_support={shared['min_support'].iloc[0]}`, TUSNaive builds {figure(ratio)} times "
            f"TUS's candidates at k = {k:,}{without}."
        )


def _worst(runs: pd.DataFrame, slow: str, quick: str) -> pd.Series | None:
    """The finished case in which `slow` loses most, beyond the noise."""
    ratios = _ratios(runs[runs["seconds"] > _TOO_SHORT], slow, quick)
    lost = ratios[(above(ratios, 1) > 0) & (ratios["seconds"] > 1.2)].dropna(subset=["records", "candidates"])
    return lost.loc[lost["seconds"].idxmax()] if len(lost) else None


def _sorting(runs: pd.DataFrame) -> Iterator[str]:
    if (case := _worst(runs, "tus", "naive_insert")) is None:
        return
    per_record = case["seconds"] / case["records"]
    cause = (
        f"In that order the threshold rises later, so it reads {figure(case['records'])} times the records."
        if case["records"] > per_record
        else f"Summing SPU and ordering the children make each record take {figure(per_record)} times as long."
    )
    yield (
        f"TUS takes {figure(case['seconds'])} times as long as TUSNaive+I at k = {case.name:,}, "
        f"and differs only in sorting by SPU. {cause}"
    )
    if (to_ideal := _ratios(runs, "naive_insert", "uspan_sru")["records"].get(case.name, math.nan)) < _WORTH_A_WORD:
        yield (
            f"Sorting has little to win: TUSNaive+I reads only {figure(to_ideal)} times the records of the same search "
            "when that is handed ξ\\*."
        )


def _uspan(runs: pd.DataFrame) -> Iterator[str]:
    if (case := _worst(runs, "uspan", "tus")) is None:
        return
    said = f"USpan at ξ\\* takes {figure(case['seconds'])} times as long as TUS at k = {case.name:,}"
    ideal = _ratios(runs, "uspan", "uspan_sru").reindex([case.name]).iloc[0]
    if ideal["records"] > 1:
        yield (
            f"{said}, because it lacks SRU. At the same threshold, SRU divides its candidates by "
            f"{figure(ideal['candidates'])}, its records by {figure(ideal['records'])} "
            f"and its time by {figure(ideal['seconds'])}."
        )
    else:
        yield f"{said}."
