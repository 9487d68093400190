"""Sessions, merged repeats, weights, and the order of rows, each against a log that was shaped by hand."""

import random
from itertools import groupby

import pandas as pd
import pytest

import tus

NAMES = {"sequence": "who", "time": "t", "item": "i", "utility": "u"}


def random_log(seed, people=5):
    draw = random.Random(seed)
    rows = [
        (f"p{draw.randrange(people)}", draw.randrange(20), draw.choice("aabc"), draw.randint(1, 5))
        for _ in range(8 * people)
    ]
    return pd.DataFrame(rows, columns=[*NAMES.values()])


def read(log, **options):
    return tus.Database.from_frame(log, **NAMES | options)


def histories(db):
    """By name, each itemset as its time and a dict."""
    itemsets = [
        (time, {db.items[item]: utility for item, _, utility in db.entries[first:stop].tolist()})
        for time, first, stop in zip(db.times, db.itemset_start, db.itemset_start[1:], strict=False)
    ]
    return {
        name: itemsets[db.sequence_start[at] : db.sequence_start[at + 1]] for at, name in enumerate(db.sequence_names)
    }


@pytest.mark.parametrize("seed", range(10))
def test_sessions_and_repeats(seed):
    log, pause, sessions = random_log(seed), seed % 4, {}
    for name, history in histories(read(log)).items():
        number, last = 0, -100
        for time, itemset in history:
            number, last = number + (time - last > pause), time
            sessions.setdefault(f"{name} #{number}", []).append((time, itemset))
    assert histories(read(log, session=pause)) == sessions
    runs = {name: [list(run) for _, run in groupby(each, lambda step: set(step[1]))] for name, each in sessions.items()}
    assert histories(read(log, session=pause, merge_repeats=True)) == {
        name: [(run[0][0], {item: sum(step[1][item] for step in run) for item in run[0][1]}) for run in each]
        for name, each in runs.items()
    }


def test_a_pause_is_real_time_and_a_period_goes_by_the_clock():
    times = ["2024-03-31T01:50+01:00", "2024-03-31T03:10+02:00", "2024-03-31T03:45+02:00"]
    db = read(pd.DataFrame({"who": 1, "t": times, "i": list("abc"), "u": 1}), session="30min", period="day")
    assert [[set(itemset) for _, itemset in each] for each in histories(db).values()] == [[{"a", "b"}], [{"c"}]]


@pytest.mark.parametrize("question", [{"against": "rest"}, {"outcome": "c"}])
def test_sessions_of_one_person_are_no_independent_evidence(question):
    db = read(random_log(0), session=2, where="who=p0")
    with pytest.raises(tus.InputError, match="max_wait=2"):
        tus.mine(db, 1, **question)
    assert "p-values are too small" in str(tus.mine(db, 1, **question, alpha=1).summary())


def test_without_a_column_of_sequences_the_summary_says_so():
    db = read(random_log(0), sequence=None)
    assert db.sequence_names == [1] and "log is one sequence" in str(tus.mine(db, 2, max_length=2).summary())


@pytest.mark.filterwarnings("ignore:against")
@pytest.mark.parametrize(
    "question",
    [
        {"min_support": 0.4, "min_confidence": 0.5},
        {"rank_by": "support", "closed": True},
        {"rank_by": "occasions"},
        {"diverse": True},
        {"against": "items", "alpha": 1, "productive": False},
        {"against": "rest", "alpha": 1, "paired": True},
        {"outcome": "b", "alpha": 1, "productive": False},
    ],
)
def test_a_weight_is_so_many_sequences(question):
    log, weights = random_log(1, people=30), {f"p{n}": 7 * n % 5 for n in range(30)}
    log = pd.concat([log, log[log.i == "c"].assign(i="d")])
    copies = pd.concat(
        [log[log.who.map(weights) > n].assign(who=lambda rows, n=n: rows.who + f"/{n}") for n in range(4)]
    )
    weighted, spelled_out = (
        tus.mine(db, 8, max_length=3, **question)
        for db in (read(log.assign(w=log.who.map(weights)), weight="w", where="u<5"), read(copies, where="u<5"))
    )
    assert len(weighted) and weighted.to_frame().equals(spelled_out.to_frame())
    assert weighted.steps(weighted[0]).equals(spelled_out.steps(weighted[0]))


def test_a_name_stands_for_all_of_its_copies():
    log = pd.DataFrame({"who": list("aabc"), "t": [1, 2, 1, 1], "i": list("xyxx"), "u": 1, "w": ["3", "3.0", "2", "0"]})
    db = read(log, weight="w")
    assert (len(db), db.sequence_names, len(db.select(["b"])), db.row_counts.skipped) == (5, ["a", "b"], 2, 1)
    assert tus.mine(db, 1, outcome={"a": True, "b": False}, alpha=1).settings["outcome"]["cases"] == 3
    for weight, cause in (
        (1.5, "no whole number"),
        (-1, "no whole number"),
        (None, "empty"),
        ("x", "not a number"),
        (10**12, "larger unit"),
    ):
        with pytest.raises(tus.InputError, match=cause):
            read(log.assign(w=weight), weight="w")


@pytest.mark.parametrize(
    ("rows", "best"),
    [
        ([("x", 2, "c"), ("x", 1, "b"), ("x", 1, "a")], "a -> b -> c"),
        ([("x", 2, "c"), ("x", 1, "b"), ("x", 1, "a"), ("y", 9, "z")], "a -> b -> c"),  # newest first within each
        ([("x", 1, "a"), ("x", 1, "b")], "a -> b"),
        ([("x", 2, "c"), ("x", 1, "a"), ("x", 1, "b"), ("y", 1, "z"), ("y", 2, "z")], "a -> b -> c"),
    ],
)
def test_where_times_only_fall_ties_are_read_from_the_bottom_up(rows, best):
    db = read(pd.DataFrame(rows, columns=["who", "t", "i"]), utility=1, in_file_order=True)
    assert str(tus.mine(db, 1)[0]) == best


def test_paths_that_are_newest_first_keep_the_order_of_their_steps():
    log = pd.DataFrame({"who": 1, "t": [2, 1, 1], "p": ["e>f", "c>d", "a>b"]})
    db = read(log, item=None, path="p", item_separator=">", utility=1)
    assert str(tus.mine(db, 1)[0]) == " -> ".join("abcdef")


@pytest.mark.parametrize(
    "path",
    [
        [["tea", "jam"], [], ["bun"]],
        [["tea", "jam"], "bun"],
        '[["tea", "jam"], ["bun"]]',
        "[('tea', 'jam'), ('bun',)]",
        "[array(['tea', 'jam'], dtype=object) array(['bun'], dtype=object)]",
        "[[tea, jam], [bun]]",
        "{{tea,jam},{bun}}",
    ],
)
def test_a_path_of_baskets(path):
    def best(worth):
        log = pd.DataFrame({"p": [path], "u": [worth]})
        pattern = tus.mine(tus.Database.from_frame(log, path="p", utility="u", item_separator=","), 1)[0]
        return str(pattern), pattern.utility

    assert best(2) == ("(jam, tea) -> bun", 6)
    if len(path) != 3:
        assert best([[1, 2], [4]]) == ("(jam, tea) -> bun", 7)
        with pytest.raises(tus.InputError, match="one number for each item"):
            best([3, 4])


def test_paths_beside_the_index_of_pandas(tmp_path):
    pd.DataFrame({"p": [[["a"], ["b"]]] * 2}).to_csv(file := tmp_path / "paths.csv")
    assert len(tus.read(file, path="p", utility=1)) == 2


@pytest.mark.parametrize(
    "text", ['"Bread, rye",jam,,\r\njam,"Bread, rye",tea,\r\n', '"Bread, rye", jam\n\njam,tea,"Bread, rye"']
)
def test_baskets_as_a_spreadsheet_saves_them(tmp_path, text):
    (file := tmp_path / "baskets.csv").write_bytes(text.encode())
    db = tus.read(file, input_format="baskets", item_separator=",")
    assert tus.mine(db, 1)[0].itemsets == (("Bread, rye", "jam"),) and db.describe()["itemsets"] == 2
