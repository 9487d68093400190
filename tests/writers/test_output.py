"""Results as tables, files, frames and plots."""

import csv
import io
import json
import os
import re
from dataclasses import replace
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
import pytest
from cases import endless_database
from hypothesis import given, settings
from hypothesis import strategies as st

import tus
from tus.model.columns import Column, Exact
from tus.model.pattern import parse
from tus.result import result_content
from tus.storage import write_text
from tus.writers import table
from tus.writers.display import cell_width
from tus.writers.formats import ENDINGS

WRITERS = {format: partial(result_content, format=format) for format in ENDINGS if format != "parquet"}
database = tus.Database.from_sequences
HOSTILE = ["=SUM(A1)", "=1+1", "@cmd", "-2+3", "<b>", "$x^$", "\x1b[31mred", "a\nb", "\x9b1m"]


@pytest.fixture(scope="module")
def small():
    return tus.mine(database([[{1: 1.5, 4: 2}, {3: 10}], [{4: 1}, {3: 0.25}]]), 2)


@pytest.fixture(scope="module")
def hostile():
    return tus.mine(database([[{name: 1 + place}] for place, name in enumerate(HOSTILE)]), 100)


def test_each_format(small):
    assert WRITERS["spmf"](small) == "1 4 -1 3 -1 #UTIL: 13.50\n4 -1 3 -1 #UTIL: 13.25\n"
    assert WRITERS["csv"](small).splitlines() == [
        "rank,pattern,utility,support,length",
        '1,"(1, 4) -> 3",13.50,1,3',
        "2,4 -> 3,13.25,2,2",
    ]
    document = json.loads(WRITERS["json"](small))
    assert (document["complete"], document["threshold"], document["bound"]) == (True, 13.25, None)
    assert document["patterns"][0] == {"itemsets": [[1, 4], [3]], "utility": 13.5, "support": 1}
    assert small.to_frame().iloc[1].to_dict() == {
        "pattern": "4 -> 3",
        "utility": 13.25,
        "support": 2,
        "length": 2,
        "itemsets": ((4,), (3,)),
    }
    assert "<td>13.50</td>" in small._repr_html_()


def test_spmf_output_names_text_items():
    result = tus.mine(database([[{"tea": 2}, {"milk": 1}], [{"unused": 1}]]), 1)
    assert WRITERS["spmf"](result) == "@ITEM=1=milk\n@ITEM=2=tea\n2 -1 1 -1 #UTIL: 3\n"


def test_only_the_terminal_shortens_patterns():
    result = tus.mine(database([[{f"商品{item}": 1} for item in range(80)]]), 1)
    assert max(map(cell_width, table.ranking_text(result, 80).splitlines())) <= 80
    assert all("商品40" in write(result) for write in WRITERS.values())


def test_names_stay_text(hostile, tmp_path):
    cells = [row["pattern"] for row in csv.DictReader(io.StringIO(WRITERS["csv"](hostile)))]
    assert len(cells) == len(HOSTILE) and not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert "&lt;b&gt;" in hostile._repr_html_() and "<b>" not in hostile._repr_html_()
    assert all(line.isprintable() for write in WRITERS.values() for line in write(hostile).split("\n"))
    assert [row["itemsets"][0][0] for row in json.loads(WRITERS["json"](hostile))["patterns"]] == HOSTILE[::-1]
    figure = hostile.plot(tmp_path / "plot.png")  # "$x^$" is an error as mathematics
    assert "$x^$" in [label.get_text() for label in figure.axes[0].get_yticklabels()]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_every_output_marks_a_partial_result():
    result = tus.mine(database(endless_database()), 5, ties="keep", time_limit=0.1)
    for text in (repr(result), result._repr_html_(), WRITERS["spmf"](result), result.plot().get_suptitle()):
        assert "PARTIAL" in text and str(result.bound) in text
    assert json.loads(WRITERS["json"](result))["complete"] is False
    assert next(csv.DictReader(io.StringIO(WRITERS["csv"](result))))["partial"] == "true"
    assert result.to_frame()["partial"].all()


@pytest.mark.parametrize(
    ("length", "words"), [(0, "any length may be missing"), (1, "up to 1 item is"), (6, "up to 6 items is missing")]
)
def test_every_output_says_up_to_which_length_it_is_exact(small, length, words):
    result = replace(small, bound_score=2000, exact_up_to=length)
    for text in (repr(result), result._repr_html_(), WRITERS["spmf"](result), result.plot().get_suptitle()):
        assert words in text.replace("\n", " ")
    assert WRITERS["spmf"](result).splitlines()[1:] == WRITERS["spmf"](small).splitlines()
    assert json.loads(WRITERS["json"](result))["exact_up_to"] == length
    assert next(csv.DictReader(io.StringIO(WRITERS["csv"](result))))["exact_up_to"] == str(length)
    assert list(result.to_frame()["exact_up_to"]) == [length, length]


def test_a_complete_result_has_no_such_length(small):
    assert small.exact_up_to is json.loads(WRITERS["json"](small))["exact_up_to"] is None
    assert small.to_frame().attrs["exact_up_to"] is None


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.text('ab ,()"->\\\n\x1b'), min_size=1, max_size=3), min_size=1, max_size=3))
def test_a_printed_pattern_can_be_read_back(itemsets):
    assert parse(str(tus.Pattern(itemsets, 1, 1))) == itemsets


@pytest.mark.parametrize("text", ["", "a ->", "-> a", "a,,b", "(a) (b)", '"a', '"\\x"'])
def test_unreadable_patterns(text):
    with pytest.raises(tus.InputError, match="cannot read the pattern"):
        parse(text)


def test_shares_add_up_under_the_results_gap():
    db = database([[{"a": 9}, {"x": 1}, {"a": 1}, {"b": 1}], [{"a": 2}, {"b": 2}]])
    result = tus.mine(db, 1, max_gap=1, min_support=2, min_length=2)
    assert result.matches(result[0]).values.tolist() == [[2, 1, "a", 2], [2, 2, "b", 2], [1, 3, "a", 1], [1, 4, "b", 1]]
    assert (result[0].utility, tus.utility(db, "a -> b"), tus.utility(db, "a -> unknown")) == (6, 14, 0)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    write_text(tmp_path / "out.csv", "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match=r"No space left.*out\.csv"):
        write_text(tmp_path / "out.csv", "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


@pytest.mark.parametrize(
    ("item", "written"),
    [(np.int64(7), "7"), ("a\x7f", '"a\\u007f"'), ("thé", '"thé"'), (date(2024, 1, 5), '"2024-01-05"')],
)
def test_items_in_json(item, written):
    text = WRITERS["json"](tus.mine(database([[{item: 1}]]), 1))
    assert f'\n    {{"itemsets": [[{written}]], "utility": 1, "support": 1}}\n' in text


def test_a_new_column_needs_no_edit_in_any_writer(small):
    odds = Column("odds", "how likely it is.", Exact(3)).holding([1234, 5678])
    result = replace(small, columns=small.columns | {odds.name: odds})
    for text in (*(write(result) for write in WRITERS.values()), result._repr_html_(), result.to_frame().to_csv()):
        assert "odds" in text.lower() and "5.678" in text
    assert "<dt>odds</dt><dd>how likely it is.</dd>" in WRITERS["html"](result)


def test_a_page_holds_names_as_text():
    mark = '<i x="1">'
    log = pd.DataFrame({"who": f"who{mark}", "day": [1, 2], "what": [f"a{mark}", "b"]})
    db = tus.Database.from_frame(log, sequence="who", time="day", item="what", utility=1)
    page = WRITERS["html"](tus.mine(db, 3, include=[f"a{mark}"]))
    assert "<i " not in page and "who&lt;i x=" in page and "a&lt;i x=" in page


def test_bars_are_as_long_as_their_scores():
    result = tus.mine(database([[{"a": 8}], [{"b": 1}], [{"b": 1}]]), 2)
    assert [bar.get_width() for bar in result.plot().axes[0].patches] == [8, 2]
    longer, shorter = map(float, re.findall(r'class="bar" style="width:([\d.]+)%', WRITERS["html"](result))[:2])
    assert longer / shorter == pytest.approx(4, rel=0.01)


def test_a_frame_and_a_utility_table_are_in_the_datas_units(small):
    assert small.transform(small.db).to_numpy().tolist() == [[13.5, 12], [0, 1.25]]
    result = tus.mine(
        small.db, 1, against=database([[{4: 1}], [{1: 1, 4: 1}, {3: 1}], [{9: 1}]]), alpha=1, productive=False
    )
    assert result.to_frame().loc[0, ["total", "baseline", "excess"]].tolist() == [13.25, 4 / 3, 143 / 12]
    assert result.columns["excess"].texts() == ["11.9167"]


@pytest.mark.parametrize(
    ("worths", "words"),
    [([95, 3, 2], "Nearly all of it comes from one"), ([50, 45, 5], "from two"), ([5, 4, 3], "%).$")],
)
def test_a_summary_says_when_few_sequences_give_nearly_all(worths, words):
    assert words in f"{tus.mine(database([[{'a': worth}] for worth in worths]), 1).summary()}$"
