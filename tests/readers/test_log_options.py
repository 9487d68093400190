"""Missing values, returns, baskets, joined columns and the other formats."""

import datetime
import json
import os
import random
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tus

NAMES = {"sequence": "c", "time": "t", "item": "i"}


def events(db):
    """(sequence, place of the itemset, item, utility), in order."""
    owners = db.sequence_start.searchsorted(db.entries["itemset"], "right") - 1
    return sorted(
        (db.sequence_ids[owner], itemset - db.sequence_start[owner], db.items[item], units / 10**db.decimals)
        for owner, (item, itemset, units) in zip(owners, db.entries.tolist(), strict=True)
    )


def of(rows, columns="c t i u", **options):
    defaults = {"utility": "u"} if "u" in columns.split() else {}
    return tus.Database.from_frame(pd.DataFrame(rows, columns=columns.split()), **NAMES | defaults | options)


def best(db):
    return str(tus.mine(db, 1)[0])


@pytest.mark.parametrize("spelling", ["NA", "NULL", "nan", "None", "#N/A", "\\N", " null ", "<NA>", " ", None])
@pytest.mark.parametrize("place", [0, 1, 3])
def test_missing_values_are_refused_or_skipped(spelling, place):
    rows = [["x", "1", "a", "2"], ["y", "2", "b", "9"]]
    rows[1][place] = spelling
    with pytest.raises(tus.InputError, match=r"row 1: .*--skip-missing.*1 row affected"):
        of(rows)
    db = of(rows, skip_missing=True)
    assert (events(db), db.items, len(db), db.describe()["rows_skipped"]) == ([("x", 0, "a", 2)], ["a"], 1, 1)


def test_nothing_is_left_if_every_row_is_skipped():
    assert len(tus.mine(of([[None, "2024-01-01", "a", 1]], skip_missing=True, period="day"), 1)) == 0


def netted_by_hand(rows):
    purchases, counts = [], [0, 0]
    for row in sorted(rows, key=lambda row: (row[1], row[3] < 0)):
        owed = -row[3]
        if owed <= 0:
            purchases.append([*row, owed == 0])
            continue
        for purchase in reversed(purchases):
            if (purchase[0], purchase[2]) == (row[0], row[2]):
                taken = min(owed, purchase[3])
                purchase[3], owed = purchase[3] - taken, owed - taken
        counts = [counts[0] + (owed < -row[3]), counts[1] + (owed > 0)]
    return [purchase[:5] for purchase in purchases if purchase[3] or purchase[5]], counts


def test_returns_against_a_plain_loop():
    for seed in range(150):
        rng = random.Random(seed)
        rows = [
            [rng.choice("xy"), rng.randint(1, 6), rng.choice("ab"), rng.randint(-6, 8) / 2, rng.randint(1, 9)]
            for _ in range(rng.randint(1, 25))
        ]
        left, counts = netted_by_hand(rows)
        db, expected = (of(each, "c t i q p", quantity="q", price="p") for each in (rows, left))
        assert (events(db), len(db), db.items) == (events(expected), len(expected), expected.items)
        assert [db.row_counts.netted, db.row_counts.unmatched] == counts


def test_a_return_goes_by_its_own_time_and_needs_no_price():
    rows = [["x", "2024-01-01 09:00", "a", -1], ["x", "2024-01-01 10:00", "a", 1], ["x", "2024-01-02", "b", -1]]
    assert events(of(rows, "c t i q", quantity="q", price={"a": 5}, period="day")) == [("x", 0, "a", 5)]


def test_a_blank_price_is_filled_after_returns_are_netted():
    rows = [["x", 1, "a", 3, 2.5], ["x", 2, "a", -1, None], ["x", 3, "b", 4, None]]
    db = of(rows, "c t i q p", quantity="q", price="p", blank_utility=1)
    assert events(db) == [("x", 0, "a", 5), ("x", 1, "b", 1)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((datetime.date(2024, 1, 1), datetime.time(17)), (datetime.date(2024, 1, 2), datetime.time(9))),
        ((pd.Timestamp("2024-01-01"), pd.Timedelta("9h")), (pd.Timestamp("2024-01-01"), pd.Timedelta("10h"))),
        (("13/01/2024", "9:00 AM"), ("13/01/2024", "1:00 PM")),
        ((2024, 9), (2024, 10)),
        ((9, 2300), (10, 5)),
        (("2024-01-01", 9), ("2024-01-01", 10)),
    ],
)
def test_joined_times(first, second):
    assert best(of([["x", *second, "a", 1], ["x", *first, "b", 1]], "c d h i u", time=["d", "h"])) == "b -> a"


def test_joined_names_stay_apart():
    rows = [["x", 1, "a b", "c", 1], ["x", 1, "a", "b c", 1], ["x", 1, "d", None, 1]]
    assert len(of(rows, "c t i j u", item=["i", "j"]).items) == 3
    assert of(rows[1:], "c t i j u", item=("i", "j")).items == ["a b c", "d"]
    assert len(of(rows, "c t i j u", sequence=["c", "i"])) == 3


def test_the_order_of_the_file_breaks_ties_in_time():
    assert (
        best(of([["x", 2, "c", 1], ["x", 1, "b", 1], ["x", 1, "a", 1], ["x", 3, "d", 1]], in_file_order=True))
        == "b -> a -> c -> d"
    )


def test_a_date_format():
    assert best(of([["x", 10124, "b", 1], ["x", 311223.0, "a", 1]], date_format="%d%m%y")) == "a -> b"
    zoned = [["x", "1/1/24 23:00 -0500", "a", 1], ["x", "2/1/24 01:00 +0000", "b", 1]]
    assert best(of(zoned, date_format="%d/%m/%y %H:%M %z")) == "b -> a"
    assert best(of(zoned, date_format="%d/%m/%y %H:%M %z", period="day")) == "a -> b"
    for time, spelling, cause in ((2024.1, "%Y.%m", "last zero"), ("x", "%Y", "does not fit"), ("1", "%Q", "%Q")):
        with pytest.raises(tus.InputError, match=cause):
            of([["x", time, "a", 1]], date_format=spelling)


@pytest.mark.parametrize("times", [(201012, 201101), (536365, 536366), (2024.09, 2024.1), (45291, 45292)])
def test_numbers_that_sort_well_stay_numbers(times):
    assert best(of([["x", times[1], "b", 1], ["x", times[0], "a", 1]])) == "a -> b"


def test_items_that_print_alike():
    assert events(of([[1, 1, 7, 1], ["1", 2, "7", 2]])) == [(1, 0, 7, 1), (1, 1, 7, 2)]


@pytest.mark.parametrize("sequence", [[("a", 5), ("b", 3)], [["a", 5]], [(1, 5), (2, 3)], [(1, 2.5)]])
def test_bare_pairs_are_refused(sequence):
    with pytest.raises(tus.InputError, match="an item with its utility, or two items"):
        tus.Database.from_sequences([sequence])


def test_itemsets_of_two_numbers_are_not_pairs():
    assert [tus.Database.from_sequences([row]).items for row in ([[1, 5]], [(1, 5), (2,)])] == [[1, 5], [1, 2, 5]]


BASKETS = [["x", 1, ["a", "b"], [1, 2.5]], ["x", 2, ["c"], [4]], ["y", 1, [], []]]
UNPACKED = [("x", 0, "a", 1), ("x", 0, "b", 2.5), ("x", 1, "c", 4)]


def test_a_list_is_a_basket(tmp_path):
    frame = pd.DataFrame(BASKETS, columns=list("ctiu"))
    frame.to_parquet(tmp_path / "log.parquet")
    frame.to_json(tmp_path / "log.ndjson", orient="records", lines=True)
    options = NAMES | {"utility": "u", "skip_missing": True}
    by_arrow = pd.read_parquet(tmp_path / "log.parquet", dtype_backend="pyarrow")
    for db in (
        *(tus.read(tmp_path / name, **options) for name in ("log.parquet", "log.ndjson")),
        *(tus.Database.from_frame(each, **options) for each in (frame, by_arrow)),
        of([["x", 1, "a; b", "1; 2.5"], ["x", 2, "c", "4"], ["y", 1, "", ""]], item_separator=";", skip_missing=True),
    ):
        assert (events(db), db.row_counts.skipped) == (UNPACKED, 1)
    assert of([["x", 1, "2,, 10,"]], "c t i", item_separator=",", price={2: 1, 10: 3}).items == [2, 10]


def test_json_lines_with_nested_late_and_changing_fields(tmp_path):
    lines = [{"user": {"id": 7}, "t": 1, "i": "view", "note": [n]} for n in range(3000)]
    lines.append({"user": {"id": "7"}, "t": 2, "i": "buy", "u": 1.125, "note": "x"})
    (tmp_path / "log").write_text("\r\n\r\n".join(map(json.dumps, lines)))
    options = NAMES | {"sequence": "user.id", "utility": "u", "blank_utility": 0}
    assert events(tus.read(tmp_path / "log", **options)) == [(7, 0, "view", 0), (7, 1, "buy", 1.125)]
    (tmp_path / "log").write_text('{"a": 1}\n\n[1]\n{"a": \n')
    with pytest.raises(tus.InputError, match=r"line 3 is not a JSON object.*2 lines"):
        tus.read(tmp_path / "log", **options)


def test_a_folder_of_parquet_parts(tmp_path):
    for folder, part, item, utility in (("c=x", 10, "b", 2.5), ("c=x", 2, "a", 1), ("c=y", 0, "a", 1)):
        (tmp_path / folder).mkdir(exist_ok=True)
        pd.DataFrame({"i": [item], "u": [utility]}).to_parquet(tmp_path / folder / f"part-{part}.parquet")
    (tmp_path / "_SUCCESS").touch()
    db = tus.read(tmp_path, sequence="c", item="i", utility="u", in_file_order=True)
    assert events(db) == [("x", 0, "a", 1), ("x", 1, "b", 2.5), ("y", 0, "a", 1)]


def test_lines_with_a_separator_and_prices(tmp_path):
    (tmp_path / "paths").write_text("home > my cart\n\nhome\n")
    db = tus.read(tmp_path / "paths", input_format="lines", item_separator=">", price={"home": 1, "my cart": 5})
    assert events(db) == [(1, 0, "home", 1), (1, 1, "my cart", 5), (3, 0, "home", 1)]


def test_a_second_sheet_of_data_is_not_lost(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet, columns in (("2023", "cti"), ("notes", "xyz"), ("2024", "cti")):
            pd.DataFrame([["x", 1, "a"]], columns=list(columns)).to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(tus.InputError, match=r"\['2023', '2024'\].*--sheet"):
        tus.read(tmp_path / "book.xlsx", **NAMES, utility=1)


def test_a_number_as_the_missing_value():
    assert len(of([[-1, 1, "a", 1], [5, 1, "a", 1]], missing_values=-1, skip_missing=True)) == 1


@pytest.mark.parametrize("names", [(7.0, "7"), ("tea  ", "tea"), ("a\u00a0b", "a b"), ("e\u0301", "\u00e9")])
def test_names_that_look_alike_are_one(names):
    db = of([[name, time, name, 1] for time, name in enumerate(names)])
    assert [tus.utility(db, [name, name]) for name in names] == [2, 2]


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ((20240105, 13000), (20240105, 20000), {"date_format": "%Y%m%d %H%M%S"}),
        ((30112024, "09:00"), (1122024, "09:00"), {"date_format": "%d%m%Y %H:%M"}),
        ((12, 2023), (1, 2024), {}),
        ((1530, "2024-01-01"), (930, "2024-01-02"), {}),
        (("2024-01-05 10:00:00,20", 1), ("2024-01-05 10:05:00,04", 1), {}),
    ],
)
def test_awkward_times(first, second, options):
    assert (
        best(of([["x", *second, "b", 1], ["x", *first, "a", 1]], "c d h i u", time=["d", "h"], **options)) == "a -> b"
    )


@pytest.mark.parametrize(
    "times", [("31122023", "15012024", "00000000"), ("31122023 2330", "01012024 0015"), ("28.01", "02.02")]
)
def test_dates_are_not_taken_for_numbers(times):
    with pytest.raises(tus.InputError, match="date"):
        of([["x", time, "a", 1] for time in times])


def test_returns_among_blanks_and_joined_times():
    options = {"quantity": "q", "price": "p"}
    assert not events(of([["x", 1, "a", 9, 10], ["x", 2, "a", -9, None]], "c t i q p", skip_missing=True, **options))
    rows = [["x", 1, "a", 1, 10], ["x", 2, "a", None, None], ["x", 3, "a", -1, 10]]
    assert events(of(rows, "c t i q p", blank_utility=0, **options)) == [("x", 0, "a", 0)]
    rows = [["x", "2024-01-05", hour, "a", *sale] for hour, sale in ((9, (1, 10)), (10, (-1, 10)), (15, (1, 99)))]
    assert events(of(rows, "c d h i q p", time=["d", "h"], period="day", **options)) == [("x", 0, "a", 99)]


def test_other_baskets():
    assert of([["x", 1, ("a", "b")], ["x", 2, ("c",)]], "c t i", utility=1).items == ["a", "b", "c"]
    for row, options in ((["a,b", "2,50"], {"item_separator": ","}), ([{"a", "b"}, [1, 2]], {})):
        with pytest.raises(tus.InputError, match=r"one number for each|no order"):
            of([["x", 1, *row]], **options)


def test_a_hidden_sheet_is_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet in ("old", "new"):
            pd.DataFrame([["x", 1, sheet]]).to_excel(book, sheet_name=sheet, index=False, header=False)
        book.sheets["old"].sheet_state, book.book.active = "hidden", 1
    options = {"sequence": 1, "time": 2, "item": 3, "utility": 1, "no_header": True}
    assert [tus.read(tmp_path / "book.xlsx", sheet=sheet, **options).items for sheet in (None, "old")] == [
        ["new"],
        ["old"],
    ]
    with pytest.raises(tus.InputError, match="the nearest is 'new'"):
        tus.read(tmp_path / "book.xlsx", sheet="News", **options)


CELLS = [
    "",
    "1",
    "-2",
    "0.5",
    "NA",
    "a",
    "a;b",
    "1;2",
    '"',
    '"x\ny"',
    "311224",
    "2024.10",
    "1/2/24",
    "9:00",
    "['a' 1]",
    "[",
    '"a"b',
    "5-Jan-24",
    "2024-W05",
    "1:00 PDT",
    "2024-01-01",
]
VALUES = [None, 1, -2, 0.5, 1e400, 10**30, True, "", "a", "a;b", "2024-01-01", [], ["a", 1], [[1]], [{}], {"x": 1}]
OPTIONS = [
    *({name: True} for name in ("skip_missing", "in_file_order")),
    {"utility": None, "quantity": "u", "price": "t"},
    {"utility": 1},
    {"blank_utility": 0.5},
    {"fill_down": ["c", "i"]},
    {"item_separator": ";"},
    {"time": ["t", "u"]},
    {"item": ["i", "c"]},
    {"time_unit": "ms"},
    {"date_format": "%d%m%y"},
    {"date_order": "day"},
    {"period": "day"},
    {"where": {"c": ["a", 1, None]}},
    {"item": None, "path": "i", "item_separator": ";"},
    {"sequence": None},
    {"quantity": "t"},
    {"no_header": True, "sequence": 1, "time": 2, "item": 3, "utility": 1},
]


def test_a_file_that_ends_inside_a_quote(tmp_path):
    (file := tmp_path / "cut.csv").write_text('c,t,i,u\nann,1,tea,2\nbob,2,"green t')
    with pytest.raises(tus.InputError, match="quote"):
        tus.read(file, **NAMES, utility="u")


def table_of(cells):
    return st.lists(st.lists(st.sampled_from(cells), min_size=4, max_size=4), max_size=3)


@settings(max_examples=int(os.environ.get("TUS_FUZZ_CASES", "400")), derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["csv", "jsonl", "json", "lines"]),
    table_of(CELLS),
    table_of(VALUES),
    st.lists(st.sampled_from(OPTIONS), max_size=4),
)
def test_any_log_gives_a_database_or_an_error_of_our_own(tmp_path_factory, kind, cells, values, changes):
    file, options = tmp_path_factory.getbasetemp() / "fuzzed", {} if kind == "lines" else NAMES | {"utility": "u"}
    lines = [json.dumps(dict(zip("ctiu", row, strict=True))) for row in values]
    file.write_text("\n".join(lines if kind == "jsonl" else ["c,t,i,u", *map(",".join, cells)]))
    if kind == "json":
        file.write_text(f"[{','.join(lines)}]")
    for change in changes:
        options |= change
    try:
        db = tus.read(file, input_format=kind, **options)
    except tus.InputError as error:
        assert error.__cause__ is None or isinstance(error.__cause__, tus.InputError)
        return
    with suppress(IndexError):
        assert tus.utility(db, best(db)) == tus.mine(db, 1).threshold
