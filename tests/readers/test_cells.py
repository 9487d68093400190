"""Dates, names and lists, as they are written in cells."""

import datetime
import json
import random

import numpy as np
import pandas as pd
import pytest
from test_log_options import best, events, of

import tus

LETTERS = "ab ,'\"[]\\\u00e9"
SPELLINGS = {
    "day": ["%d/%m/%y", "%d.%m.%Y", "%d-%b-%y", "%d %B %Y", "%d%b%Y", "%a, %d %b %Y"],
    "month": ["%m/%d/%y", "%m-%d-%Y", "%b %d, %Y", "%b-%d-%y"],
    "year": ["%y.%m.%d", "%y-%b-%d", "%Y/%m/%d", "%Y %b %d", "%Y%m%d", "%G-W%V-%u"],
}


def times_of(cells, **options):
    return of([[place, cell, "a", 1] for place, cell in enumerate(cells)], **options).times


@pytest.mark.parametrize(("order", "spelling"), [(order, each) for order in SPELLINGS for each in SPELLINGS[order]])
def test_a_date_is_read_rightly_or_refused_with_an_option_that_works(order, spelling):
    for seed in range(12):
        rng = random.Random(seed)
        days = [datetime.date(1969, 1, 1) + datetime.timedelta(rng.randrange(36000)) for _ in range(rng.randint(1, 3))]
        cells = [day.strftime(spelling) for day in days]
        try:
            read = times_of(cells)
        except tus.InputError as error:
            assert "--date-order" in str(error)
            read = times_of(cells, date_order=order)
        assert read.date.tolist() == days


@pytest.mark.parametrize(
    ("cell", "options", "meant"),
    [
        ("2024-W05", {}, "2024-01-29"),
        ("2024-W05", {"date_format": "%G-W%V"}, "2024-01-29"),
        ("2024-05", {"date_format": "%Y-%W"}, "2024-01-29"),
        ("Sept 2024", {}, "2024-09-01"),
        ("-0500 5.1.2024 23:30", {"date_format": "%z %d.%m.%Y %H:%M", "period": "day"}, "2024-01-05"),
        ("5.1.2024 23:30 PST", {"date_format": "%d.%m.%Y %H:%M %Z", "period": "day"}, "2024-01-05"),
        ("5.1.2024 23:30 PST", {"date_format": "%d.%m.%Y %H:%M %Z"}, "2024-01-06 07:30Z"),
        ("2024-01-05 23:30 JST", {"date_format": "%Y-%m-%d %H:%M JST"}, "2024-01-05 23:30"),
        ("1709280000000000001", {"time_unit": "ns"}, "2024-03-01 08:00:00.000000001"),
    ],
)
def test_other_spellings(cell, options, meant):
    assert times_of([cell], **options)[0] == pd.Timestamp(meant)


@pytest.mark.parametrize("zones", [("JST", "JST"), ("CST", "CET")])
def test_zones_that_are_unknown_or_of_two_regions_are_refused(zones):
    with pytest.raises(tus.InputError, match="write it out in --date-format"):
        times_of([f"2024-01-05 23:30 {zone}" for zone in zones])


def test_a_zoned_day_beside_a_clock_when_the_clocks_change():
    short, following = (pd.Timestamp(day, tz="Europe/Berlin") for day in ("2024-03-31", "2024-04-01"))
    assert (
        best(of([["x", short, "23:30", "a", 1], ["x", following, "00:15", "b", 1]], "c d h i u", time=["d", "h"]))
        == "a -> b"
    )


@pytest.mark.parametrize("first", [2**60, 2**63 - 1])
@pytest.mark.parametrize("kind", [np.uint64, str])
def test_large_times_keep_every_digit(first, kind):
    db = of([["x", kind(first + wait), item, 1] for wait, item in ((0, "a"), (1, "b"), (3, "c"))])
    assert str(tus.mine(db, 1, max_wait=1)[0]) == "a -> b"


def test_a_point_zero_is_part_of_a_code_but_not_of_a_whole_number():
    codes, numbers = (
        of([["x", time, name, 1] for time, name in enumerate(names)])
        for names in (["250", "250.0", "401.9"], ["250", "250.0"])
    )
    assert (codes.items, len(numbers.items)) == (["250", "250.0", "401.9"], 1)
    assert tus.mine(codes, 3, max_length=1).transform(numbers).to_dict("list") == {
        "250": [1],
        "250.0": [0],
        "401.9": [0],
    }


def test_items_that_differ_only_in_case_are_refused_in_a_utility_table():
    with pytest.raises(tus.InputError, match=r"'Tea'.*'tea'"):
        tus.mine(of([["x", 1, "Tea", 1]]), 1).transform(of([["x", 1, "tea", 1]]))
    assert (
        tus.mine(of([["x", 1, "Tea", 1], ["y", 1, "tea", 0]]), 1).transform(of([["x", 1, "tea", 1]]))["Tea"].sum() == 0
    )


@pytest.mark.parametrize(
    "spell", [str, json.dumps, lambda basket: str(np.array(basket)), lambda basket: str(list(np.array(basket)))]
)
def test_lists_come_back_from_their_text(spell):
    for seed in range(30):
        rng = random.Random(seed)
        names = rng.choice([range(20), [f"{n}{''.join(rng.choices(LETTERS, k=3))}." for n in "abcdefgh"]])
        baskets = [rng.sample(names, rng.randint(1, 8)) for _ in range(3)]
        rows = [
            ["x", time, basket, [rng.randint(1, 9999) / 1000 for _ in basket]] for time, basket in enumerate(baskets)
        ]
        assert events(of([[*row[:2], spell(row[2]), spell(row[3])] for row in rows])) == events(of(rows))


@pytest.mark.parametrize(
    ("cells", "options", "items"),
    [
        (["[home]", "[cart]"], {}, ["[cart]", "[home]"]),
        (["[1]", "tea"], {}, ["[1]", "tea"]),
        (["('a', 1)", "('b', 2)"], {}, ["('a', 1)", "('b', 2)"]),
        (["('a', 'b')", "('c',)"], {}, ["a", "b", "c"]),
        (["('a', 'b')"], {"item_separator": ","}, ["a", "b"]),
        (["[0, 10]", "(10, 20]"], {}, ["(10, 20]", "[0, 10]"]),
        (["{'a', 'b'}", "c"], {}, ["a", "b", "c"]),
        (["[a, b]", "{c}"], {"item_separator": ","}, ["a", "b", "c"]),
    ],
)
def test_which_brackets_make_a_list(cells, options, items):
    assert of([["x", 1, cell] for cell in cells], "c t i", utility=1, **options).items == items


@pytest.mark.parametrize(
    ("cell", "cause"), [("[a, b]", "--item-separator"), ("['a' ... 'z']", "cut short"), ("[1 2 ... 9]", "cut short")]
)
def test_a_doubtful_list_is_refused(cell, cause):
    with pytest.raises(tus.InputError, match=cause):
        of([["x", 1, cell]], "c t i", utility=1)


def test_a_return_takes_its_share_of_a_lines_total():
    rows = [["x", 1, "a", 3, 10], ["x", 2, "a", -1, None], ["x", 3, "b", 2, 7]]
    assert events(of(rows, "c t i q u", quantity="q")) == [("x", 0, "a", 6.67), ("x", 1, "b", 7)]


def test_the_paths_of_one_sequence_follow_their_times():
    rows = pd.DataFrame({"c": "x", "t": [2, 1], "p": ["c>a", "b>a>"], "u": [5, 1]})
    db = tus.Database.from_frame(rows, sequence="c", time="t", path="p", item_separator=">", utility="u")
    assert [event[2:] for event in events(db)] == [("b", 1), ("a", 1), ("c", 5), ("a", 5)]
    assert tus.Database.from_frame(rows.set_axis([7, 7]), path="p", item_separator=">", utility=1).sequence_names == [
        1,
        2,
    ]
