"""The files in `inputs/`, each of a kind that users bring, through the command line."""

import csv
import io
import shlex

import pytest
from conftest import ROOT

INPUTS = ROOT / "tests" / "inputs"
C = "--sequence customer --time day --item item --utility amount"
S = "--sequence c --time t --item i --utility u"
REFUND = "--sequence customer --time day --item item --quantity quantity --price price"
CLICKS = "--sequence user --time event_timestamp --item event_name --utility value"
SHOP = "--sequence Email --time 'Created at' --item 'Lineitem name' "
SHOP += "--quantity 'Lineitem quantity' --price 'Lineitem price'"
BASKETS = "--sequence customer --time day --item items --item-separator , --min-support 2"
EPOCH = "--sequence visitorid --time timestamp --period day --item itemid --utility 1"


def mine(cli, file, options, k=1):
    code, output, errors = cli("mine", INPUTS / file, "-k", k, "--format", "csv", *shlex.split(options))
    return code, [(row["pattern"], float(row["utility"])) for row in csv.DictReader(io.StringIO(output))], errors


@pytest.mark.parametrize(
    ("file", "options", "pattern", "utility", "note"),
    [
        ("na_customer.csv", f"{C} --skip-missing", "tea -> jam", 14, "3 rows skipped"),
        ("na_customer.csv", f"{C} --missing-values ''", "oil -> rye -> ham", 27, ""),
        ("refund.csv", REFUND, "tea -> jam", 14, "1 return netted"),
        ("refund.csv", f"{REFUND} --returns keep", "vase", 200, ""),
        ("date_and_time.csv", C.replace("day", "date --time time"), "tea -> jam -> rye", 24, ""),
        ("date_and_time.csv", C.replace("day", "time --time date"), "tea -> jam -> rye", 24, ""),
        ("date_and_time.csv", C.replace("day", "date --time time --period day"), "tea -> (jam, rye)", 24, ""),
        ("date_lost_zero.csv", f"{S} --date-order day", "a -> b -> c", 3, ""),
        ("date_lost_zero.csv", f"{S} --date-format %d%m%Y", "a -> b -> c", 3, ""),
        ("date_six_digits.csv", f"{S} --date-order day", "a -> b", 2, ""),
        ("date_six_digits.csv", f"{S} --date-format %d%m%y", "a -> b", 2, ""),
        ("date_six_digits.csv", f"{S} --time-unit s", "b -> a", 2, ""),
        ("date_short_year.csv", f"{S} --date-order year", "a -> b", 2, ""),
        ("year_dot_month.csv", f"{S} --date-format %Y.%m", "a -> b -> c", 3, ""),
        ("joined_files.csv", S, "a -> b", 10, ""),
        ("thousands_dot.csv", f"{S} --decimal ,", "a -> b -> c", 14134, ""),
        ("tied_counts.csv", "--sequence c --time t --item i --utility 1", "a -> b -> c", 3, ""),
        ("blank_customer.csv", f"{C} --skip-missing", "tea -> jam", 14, "3 rows skipped"),
        ("blank_value.csv", f"{CLICKS} --blank-utility 0", "purchase", 50, "2 rows filled"),
        ("blank_value.csv", f"{CLICKS} --blank-utility 0.25", "view -> purchase", 50.5, "2 rows filled"),
        ("shop_export.csv", f"{SHOP} --fill-down Email", "(jam, tea) -> rye", 29, "2 rows filled"),
        ("basket_cell.csv", f"{BASKETS} --utility 1", "tea -> rye", 6, ""),
        ("no_time.csv", "--sequence session --item page --utility 1 --in-file-order", "home -> cart", 6, ""),
        ("no_header.csv", "--no-header --sequence 1 --time 2 --item 3 --utility 1", "tea -> jam", 4, ""),
        ("epoch_ms.csv", f"{EPOCH} --time-unit ms", "(11, 12) -> 13", 6, ""),
        ("epoch_ms.csv", f"{EPOCH} --time-unit ms --item event", "(11 view, 12 view) -> 13 view", 6, ""),
        ("events.jsonl", "--sequence user --time time --item event --utility value", "view -> buy", 52, ""),
        ("plain.spmf.txt", "", "1 -> 3", 6, "no utility, so each counts 1"),
        ("one_per_line.txt", "--input-format lines", "home -> cart", 6, "each counts 1"),
    ],
)
def test_the_right_result(cli, file, options, pattern, utility, note):
    code, patterns, errors = mine(cli, file, options)
    assert (code, patterns) == (0, [(pattern, utility)]) and note in errors


@pytest.mark.parametrize(
    ("file", "options", "words"),
    [
        ("na_customer.csv", C, ["row 6", "'NA'", "3 rows", "--skip-missing"]),
        ("blank_customer.csv", C, ["row 6", "3 rows", "--skip-missing"]),
        ("blank_customer.csv", C.replace("customer", "custmer"), ["the nearest is 'customer'"]),
        ("blank_value.csv", CLICKS, ["2 rows", "--blank-utility"]),
        ("shop_export.csv", SHOP, ["--fill-down"]),
        ("date_six_digits.csv", S, ["--date-order", "--date-format"]),
        ("date_short_year.csv", S, ["--date-order"]),
        ("year_dot_month.csv", S, ["--date-format"]),
        ("mixed_encodings.csv", S, ["line 3", "--encoding cp1252"]),
        ("stray_quote.csv", S, ["line 2", "whole rows"]),
        ("thousands_dot.csv", S, ["--decimal"]),
        ("basket_cell.csv", f"{BASKETS} --utility total", ["one number for each item", "3 rows"]),
        ("no_time.csv", "--sequence session --item page --utility 1", ["--in-file-order"]),
        ("no_header.csv", "--sequence 1 --time 2 --item 3 --utility 1", ["--no-header"]),
        ("no_header.csv", "--no-header --sequence 2 --in-file-order --item 3 --utility 1", ["--utility 1.0"]),
        ("no_header.csv", "--no-header --sequence 1 --time 2 --item 3 --utility 4", ["no column '4'"]),
        ("epoch_ms.csv", EPOCH, ["--time-unit"]),
        ("epoch_ms.csv", f"{EPOCH} --time-unit s", ["finer --time-unit"]),
        ("plain.spmf.txt", S, ["SPMF format"]),
        *((file, options, ["It reads SPMF"]) for file in ("two_traces.xes", "cspade.txt") for options in ("", S)),
        ("one_per_line.txt", "", ["--input-format lines"]),
    ],
)
def test_a_refusal_of_one_line(cli, file, options, words):
    code, patterns, errors = mine(cli, file, options)
    assert (code, patterns, errors.count("\n")) == (2, [], 1)
    assert [word for word in words if word not in errors] == []


def test_each_listed_pattern_is_explained_as_itself(cli):
    _, patterns, _ = mine(cli, "arrow_in_name.csv", S, k=2)
    assert [utility for _, utility in patterns] == [50, 3]
    for pattern, utility in patterns:
        assert f"utility {utility:g} in" in cli("explain", INPUTS / "arrow_in_name.csv", *S.split(), "-p", pattern)[1]


def test_a_mistyped_item_names_the_nearest(cli):
    assert "nearest is 'tea'" in cli("explain", INPUTS / "refund.csv", *REFUND.split(), "-p", "Tee")[2]
    assert "nearest is 'jam'" in mine(cli, "refund.csv", f"{REFUND} --exclude jamm")[2]
