"""Tables, figures and verdicts, from made-up records and from those of the release."""

import gzip

import pandas as pd
import pytest
from conftest import ROOT
from matplotlib.colors import to_hex

from tus.experiments import records
from tus.experiments.reporting import (
    claims,
    figures,
    reproduction,
    rows,
    sensitivity,
    sweep_report,
    tables,
    verdict_text,
)

LABELS = {
    **{"fast": "TUS-Fast", "tus": "TUS", "naive": "TUSNaive", "naive_sru": "TUSNaive+", "uspan": "USpan (ξ*)"},
    **{"naive_sort": "TUSNaive+S", "naive_insert": "TUSNaive+I", "printed": "TUS as printed"},
}
FACTS = ("sequences", "itemsets_per_sequence", "items_per_itemset", "items_per_sequence", "distinct_items")


def run(name="tus", seconds=1.0, dataset="DS1", *, seed=0, plus=None, spread=0.02, fields=(), **settings):
    """`seconds` may be the status of a run that did not finish."""
    config = {
        "dataset": {"label": dataset, "seed": seed, "D": settings.pop("D", 100)},
        "algorithm": {"label": LABELS.get(name, name), "name": name, "without": None, "plus": plus},
        **{"k": 10, "min_utility": None, "ties": "drop", "threads": 1, "time_limit": 100, **settings},
    }
    record = {
        "config": config,
        "code": {"sources": "0"},
        "machine": {"cpu": "x86_64", "cores": 2, "memory_gb": 8, "system": "Linux"},
        "data": {"decimals": 0, **dict.fromkeys(FACTS, 5)},
    }
    if seconds == "skipped":
        return record | {"status": "skipped", "message": "timeout at k = 1"}
    status, seconds = (seconds, 100) if isinstance(seconds, str) else ("ok", seconds)
    times = [seconds * (1 - spread), seconds, seconds * (1 + spread)]
    work = {"candidates": 1000 * seconds**2, "nodes": 50, "records": 1000 * seconds, "peak_mb": 90}
    return record | {"status": status, "clock": "mining", "seconds": seconds, "times": times, **work, **dict(fields)}


def judge(made, measure="seconds"):
    return dict(enumerate(claims.judge(rows.flatten(rows.without_duplicates(made), settings=[rows.SEED]), measure), 1))


@pytest.mark.parametrize(
    ("naive", "verdicts"),
    [
        ((20, 90), ["holds", "holds", "no"]),
        ((20, 5), ["partly", "no", "no"]),
        ((10.1, 10.2), ["draw", "draw", "no"]),
        ((2, "timeout"), ["partly", "holds", "not refuted"]),
        (("timeout", 5), ["partly", "no", "no"]),
        (("timeout", "timeout"), ["holds", "not tested", "not refuted"]),
        (("timeout", "skipped"), ["holds", "not tested", "not tested"]),
    ],
)
def test_verdicts_follow_the_runs(naive, verdicts):
    times = {"tus": (1, 1), "naive": naive}
    judged = judge([run(name, times[name][i], "BMS (DS4)", k=k) for name in times for i, k in enumerate((1, 20))])
    assert [judged[claim].verdict for claim in (1, 2, 6)] == verdicts


@pytest.mark.parametrize(("naive", "spread", "verdict"), [(1.2, 0.01, "holds"), (1.2, 0.2, "draw"), (0.5, 0.01, "no")])
def test_a_difference_within_the_noise_is_a_draw(naive, spread, verdict):
    judged = judge([run("naive", naive, spread=spread), run("naive_sru", 1, spread=spread)])[7]
    assert judged.verdict == verdict
    assert judged.ratios["candidates"] == pytest.approx(naive**2)


def test_only_the_papers_data_counts_and_seeds_add_no_weight():
    cases = [("DS1", seed, 50) for seed in range(3)] + [("FoodMart (DS3)", 0, 2), ("Complete Journey", 0, 50)]
    made = [run(*pair, dataset, seed=seed) for dataset, seed, s in cases for pair in (("naive", s), ("tus", 1))]
    assert (judge(made)[1].verdict, claims.share_of(judge(made)[1].tests, claims.WON)) == ("partly", 0.5)


def test_the_reason_tells_won_tests_from_lost_ones():
    naive = {"DS1": (2, 4), "DS2": (100, 3)}
    made = [run("tus", 1, dataset, k=k) for dataset in naive for k in (1, 2)]
    made += [run("naive", seconds, dataset, k=k) for dataset in naive for k, seconds in enumerate(naive[dataset], 1)]
    assert judge(made)[2].reason == "The gap grew from one k to the next: always on DS1; never on DS2."


@pytest.mark.parametrize(("tus", "verdict"), [(5, "not refuted"), ("timeout", "not tested")])
def test_claim_6_needs_tus_to_finish(tus, verdict):
    made = [run(*pair, "BMS (DS4)", k=20) for pair in (("naive", "skipped"), ("naive", "timeout"), ("tus", tus))]
    assert judge(made)[6].verdict == judge(made[::-1])[6].verdict == verdict


def test_a_run_that_never_happened_is_no_test():
    made = [
        run(name, seconds, k=k)
        for k, uspan in ((1, "timeout"), (2, "skipped"))
        for name, seconds in (("tus", 1), ("uspan_sru", uspan))
    ]
    assert judge(made)[5].tests["outcome"].tolist() == [1]


@pytest.mark.parametrize(("naive", "turned_by"), [((2, 2, 2, 0.5), [1, 2, 3]), ((2, 2, 2, 2), [])])
def test_a_verdict_that_one_k_would_turn_is_marked(naive, turned_by):
    judged = judge([run(*pair, k=k) for k, s in enumerate(naive, 1) for pair in (("naive", s), ("naive_sru", 1))])[7]
    assert (judged.verdict, judged.turned_by) == ("holds", tuple(f"k = {k} on DS1" for k in turned_by))


@pytest.mark.parametrize(
    ("k", "sorted_seconds", "verdict"), [(1000, 2, "not tested"), (3000, 2, "no"), (500, 0.5, "holds")]
)
def test_claim_4_is_lost_only_past_the_papers_crossing(k, sorted_seconds, verdict):
    made = [run("naive_insert", 1, k=each) for each in (10, k)]
    assert judge([*made, run("naive_sort", 2), run("naive_sort", sorted_seconds, k=k)])[4].verdict == verdict


def test_a_point_is_drawn_at_its_median_if_that_finished():
    seeds = {10: (1, 2, "timeout"), 20: (3, "timeout", "skipped")}
    panel = sweep_report.swept_figure(
        [run(seconds=s, seed=seed, k=k) for k in seeds for seed, s in enumerate(seeds[k])]
    ).axes[0]
    ((line, _, (bars,)),) = panel.containers
    assert list(line.get_ydata()) == [2] and bars.get_segments()[0][1, 1] == 100
    assert [list(each.get_ydata()) for each in panel.lines if each.get_marker() == "x"] == [[100]]


def test_a_long_latex_table_is_one_longtable_with_every_cell():
    rows = [[f"r{row}c{column}." for column in range(15)] for row in range(100)]
    latex = tables.Table("Large.", list(range(15)), rows).latex("large")
    assert latex.count(r"\begin{longtable}") == latex.count(r"\endhead") == 1
    assert all(cell in latex for row in rows for cell in row)


def test_a_verdict_by_records_can_differ_and_says_what_is_open():
    made = [run("tus", 1, k=1), run("naive", 20, k=1, fields={"records": 2000})]
    made += [run(name, "timeout", k=2) for name in ("tus", "naive")]
    assert (judge(made)[1].verdict, judge(made, "records")[1].verdict) == ("holds", "no")
    assert "always on DS1 (1 of 2 decided)" in judge(made)[1].reason


def test_a_verdict_that_one_data_set_would_turn_is_marked():
    made = [run(*pair, dataset) for dataset, s in (("DS1", 50), ("DS2", 2)) for pair in (("naive", s), ("tus", 1))]
    assert judge(made)[1].turned_by == ("all of DS1", "all of DS2")


def test_only_the_limit_of_a_stopped_run_is_too_short():
    def warning(last):
        made = [run(k=k, time_limit=1) for k in (1, 2, 3)]
        return verdict_text.lack_of_evidence(reproduction.plain_runs([*made, run("tus", last, k=4, time_limit=1)]))

    assert warning(0.5) is None and "no evidence" in warning("timeout")


@pytest.mark.parametrize("causes", [("naive", "not knowing"), ("uspan", "what SRU saves")])
def test_an_explanation_follows_the_records(tmp_path, drawn, causes):
    shrinking, words = causes
    shape = {"support": [1, 1, 1], "length": [5, 6, 7], "private": 9, "of_one_sequence": 9}
    made = [run("fast", k=k, fields={"shape": shape, "patterns": 9}) for k in (1, 9)]
    for k in (1, 9):
        times = {
            "tus": 1,
            "uspan_sru": 1,
            "uspan": 2 if shrinking == "naive" or k == 9 else 20,
            "naive": 4 if k == 9 else 40,
        }
        made += [run(name, seconds, k=k) for name, seconds in times.items()]
    reproduction.publish(made, tmp_path)
    report = (tmp_path / "report.md").read_text()
    assert "shrinks from 40 at k = 1 to 4 at k = 9" in report and "All 9 patterns at k = 9 are deletions" in report
    assert words in report.partition("The factor that shrinks most is ")[2].partition(":")[0]
    assert "is flat" not in report and "as long as TUSNaive+I" not in report


def test_another_choice_takes_the_place_of_its_data_set(tmp_path, drawn):
    records.save(tmp_path / "records.jsonl", [run("tus", 1), run("naive", 40)])
    (out := tmp_path / "sensitivity").mkdir()
    made = [run(name, seconds, "DS1, with no prices") for name, seconds in (("tus", 1), ("naive", 2))]
    assert "turn claim 1 by 1 of 1" in sensitivity.publish(made, out)
    assert "| DS1, with no prices | no (0 of 1) |" in (out / "report.md").read_text()


def test_a_sweep_gives_speed_ups_and_no_count_of_a_stopped_run(tmp_path, drawn):
    made = [run("naive", seconds, seed=seed, spread=0) for seed, seconds in enumerate((4, 6, 20))]
    made += [run("naive", 2, seed=seed, plus="rsu", spread=0, fields={"plus_labels": ["RSU"]}) for seed in range(3)]
    made += [
        run("naive", "timeout", k=20, spread=0),
        run("naive", 2, k=20, plus="rsu", spread=0, fields={"plus_labels": ["RSU"]}),
    ]
    printed = sweep_report.publish(made, tmp_path)
    assert (
        all(words in printed for words in ("TUSNaive + RSU", "3 (2 to 10)", "over 50")) and "10,000,000" not in printed
    )
    assert "3 (2 to 10)" in (tmp_path / "speed_ups.tex").read_text()
    stopped = pd.read_csv(tmp_path / "runs.csv").iloc[6]
    assert pd.isna(stopped["candidates"]) and stopped["candidates_until_stopped"] == 10**7


def test_a_threshold_of_the_users_is_not_called_the_ideal_one():
    figure = sweep_report.swept_figure([run("uspan", k=None, min_utility=share) for share in ("1%", "2%")])
    assert [text.get_text() for text in figure.axes[-1].get_legend().get_texts()] == ["USpan"]
    assert figure.axes[0].containers[0][0].get_linestyle() != "None"


@pytest.mark.parametrize(
    ("grid", "label", "ticks", "panels"),
    [
        ([{"k": None, "min_utility": value} for value in (150, 156)], "min_utility", ["150", "156"], 1),
        (
            [{"k": None, "min_utility": share} for share in ("1.5%", "0.5%")],
            "min_utility (% of the whole)",
            ["0.5", "1.5"],
            1,
        ),
        ([{"D": size, "k": k} for size in (10, 100, 1000) for k in (1, 2)], "sequences (D)", ["10", "100", "1k"], 2),
        ([{"threads": 1}, {"threads": None}], "threads", ["1", "all"], 1),
        ([{"max_length": 1}, {}], "max_length", ["1", "none"], 1),
        ([{"include": ["$a^$"]}, {"include": ["b"]}], "include", ["['$a^$']", "['b']"], 1),
        ([{"k": 1, "time_limit": 5}, {"k": 2}], "k", ["1", "2"], 1),
        ([{"seed": 0}, {"seed": 1}], "algorithm", ["TUS"], 1),
    ],
)
def test_the_x_axis_is_what_was_swept(grid, label, ticks, panels):
    *drawn, _legend = sweep_report.swept_figure([run(**settings) for settings in grid]).axes
    assert (drawn[0].get_xlabel(), len(drawn)) == (label, panels)
    assert [tick.get_text() for tick in drawn[0].get_xticklabels()] == ticks


def test_seeds_become_error_bars():
    made = [run(seconds=seconds, seed=seed, spread=0) for seed, seconds in enumerate((1, 2, 7))]
    ((line, _, (bars,)),) = sweep_report.swept_figure(made).axes[0].containers
    assert list(line.get_ydata()) == [2] and list(bars.get_segments()[0][:, 1]) == [1, 7]


def test_an_algorithm_keeps_its_colour():
    def colours(*names):
        panel = sweep_report.swept_figure([run(name) for name in names]).axes[0]
        return {name: to_hex(bars[0].get_color()) for name, bars in zip(names, panel.containers, strict=True)}

    together = colours("mine", "yours", "naive", "tus")
    assert len(set(together.values())) == 4 and colours("tus", "yours").items() <= together.items()


def test_a_sweep_uses_one_clock_and_keeps_text_as_text(tmp_path):
    label = "=$x^$ 5% a_b"
    made = [run("fast", 0.1, label, max_length=n, fields={"process_seconds": 0.7, "reused": n == 1}) for n in (1, 2)]
    made.append(run("_peer", 3, label, max_length=1, fields={"clock": "process"}))
    header, reused, new, _, caption, *_ = sweep_report.publish(made, tmp_path).splitlines()
    assert "max_length" in header and "reused" in reused and "reused" not in new and "whole process" in caption
    written = pd.read_csv(tmp_path / "runs.csv")
    assert written[["max_length", "seconds"]].values.tolist() == [[1, 0.7], [2, 0.7], [1, 3]]
    assert written["dataset"][0] == f"'{label}"
    assert r"=\$x\textasciicircum{}\$ 5\% a\_b & \raggedright \_peer" in (tmp_path / "runs.tex").read_text()
    pdf = (tmp_path / "runtime.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert (tmp_path / "candidates.png").exists() and not (tmp_path / "memory.png").exists()
    assert tables.progress_line(made[0]).endswith("0.1 (reused)")


@pytest.fixture
def drawn(monkeypatch):
    """The figures by name. Rendering them is most of a report's time."""
    saved = {}
    monkeypatch.setattr(figures, "save", lambda figure, stem: saved.update({stem.name: figure}))
    return saved


def test_a_reproduction_with_every_kind_of_run(tmp_path, drawn):
    made = [
        *(run("tus", 1, fields={"process_seconds": 1.5}), run("naive", 40), run("tus", 2, "Complete Journey")),
        *(run("tus", 0.5, plus="one_pass"), run("naive", 1.5, plus="one_pass")),
        *(run("printed", 0.8, fields={"lost": 3, "true_patterns": 10}), run("peer", 9, fields={"clock": "process"})),
    ]
    assert reproduction.publish(made, tmp_path).startswith("1. holds")
    report = (tmp_path / "report.md").read_text()
    assert "no evidence" in report.split("\n\n")[1] and len(report.split("\n\n")[2].splitlines()) == 6
    for row in ("40 | 1,600 | 40 | 3 | 9 | 3", "1 | 0.8 | 3 of 10", "1 | 40", "1.5 | 9"):
        assert f"| DS1 | 10 | {row} |\n" in report
    assert [panel.get_title() for panel in drawn["figure2"].axes] == ["DS1", ""]
    assert {"candidates", "one_pass", "other_data", "outside"} < drawn.keys()
    assert "3 of 10" in (tmp_path / "tables/printed.tex").read_text()


def test_the_records_of_the_release_load_and_redraw(tmp_path, drawn):
    (tmp_path / "old.jsonl").write_bytes(gzip.decompress((ROOT / "tests/release/records.jsonl.gz").read_bytes()))
    verdicts = reproduction.publish(records.load(tmp_path / "old.jsonl"), tmp_path)
    assert "6. not tested" in verdicts and len(pd.read_csv(tmp_path / "runs.csv")) == 182
    assert "| DS1 | 10 | 0.394 | 0.389 | 0.482 |" in (tmp_path / "report.md").read_text()
    assert drawn.keys() == {"figure2", "other_data", "nodes", "memory", "threshold"}
