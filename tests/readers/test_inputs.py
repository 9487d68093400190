"""The files in `inputs/`, each of a kind that users bring, through the command line."""

import csv
import io
import re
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
STIU = "--sequence s --time t --item i --utility u"
LISTS = "--sequence customer --time day --item items --utility 1"
TILL = "--sequence 'Customer ID' --time Date --time Time --item Item --utility 'Net Sales'"
PATHS = "--path path --item-separator '>'"
NESTED = "--sequence user_pseudo_id --time event_timestamp --item event_name"
REVENUE = f"{NESTED} --utility ecommerce.purchase_revenue --blank-utility 0"
EVENTS = "--sequence user --time time --item event --utility 1"
DAYS = "--sequence s --time day --item i --utility u"
COURSE = "--sequence User --time Time --date-order day --item Event --utility 1"
PRICED = "--sequence user_id --time event_time --item product_id --utility price"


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
        ("list_in_cell.csv", LISTS, "(jam, tea) -> bun", 6, ""),
        ("list_in_cell.csv", f"{LISTS} --item-separator ,", "(jam, tea) -> bun", 6, ""),
        ("till.csv", f"{TILL} --quantity Qty", "Latte", 13.5, "1 return netted"),
        ("codes.csv", "--sequence patient --time day --item code --utility 1", "250 -> 250.0 -> V58.61", 3, ""),
        ("compact_stamp.csv", f"{STIU} --within 1min --date-format %Y%m%d%H%M%S", "x -> y", 3, ""),
        ("compact_month.csv", f"{STIU} --max-wait 31d --date-format %Y%m", "x -> y", 3, ""),
        ("compact_month.csv", STIU, "x -> y", 3, ""),
        ("year_75.csv", STIU, "first -> second", 2, ""),
        ("year_99.csv", f"{STIU} --date-order year", "first -> second", 2, ""),
        ("year_or_day.csv", f"{STIU} --date-order year", "first -> second -> third", 3, ""),
        ("web_log.csv", f"{STIU} --period day --date-format '[%d/%b/%Y:%H:%M:%S %z]'", "(x, y)", 3, ""),
        ("quoted_word.tsv", STIU, r'"\"Big\" box" -> Big box', 5, ""),
        ("closed_gap.txt", "--closed --max-gap 1", "1 -> 2", 1000, ""),
        ("events_priced.csv", f"{PRICED} --where event_type=purchase", "2", 20, "4 rows left out"),
        ("paths.csv", f"{PATHS} --utility conversions", "mail -> shop", 10, ""),
        ("paths_by_user.csv", f"{PATHS} --sequence user --utility 1", "mail -> ads -> mail -> shop", 4, ""),
        ("nested.jsonl", REVENUE, "purchase", 18, "filled"),
        ("nested.parquet", REVENUE, "purchase", 18, "filled"),
        ("array.json", "--sequence user --time date --item item --utility total", "tea -> jam", 5, ""),
        ("parts", "--sequence user --time time --item event --utility 1", "open -> buy", 2, ""),
        (
            "spaces.txt",
            "--separator ' ' --sequence customer --time date --item item --utility value",
            "tea -> jam",
            14.5,
            "",
        ),
        ("ratings.dat", "--separator :: --no-header --sequence 1 --item 2 --utility 3 --time 4", "10", 9, ""),
        ("zone_names.csv", "--sequence buyer --time when --item sku --utility sales", "x -> y", 15, ""),
        ("days.csv", f"{DAYS} --where day=2024-01", "w -> x -> y", 321, "1 row left out"),
        ("days.csv", f"{DAYS} --where 'day>=2024-01-02' --where 'day<2024-02'", "x -> y", 320, ""),
        ("noise.csv", f"{EVENTS} --where 'event!=ping' --max-gap 1 --min-length 2", "home -> cart", 4, ""),
        ("shops", STIU, "b", 500, ""),
        ("hour_offset.csv", STIU, "first -> second", 2, ""),
        ("go_times.csv", STIU, "first -> second", 2, ""),
        *(
            (file, f"--path sequence --utility 1 --min-support 2 {more}", "(jam, tea) -> bun", 6, "")
            for file in ("nested_path.csv", "nested_path.jsonl")
            for more in ("", "--item-separator ,")
        ),
        ("newest_first.csv", f"{COURSE} --in-file-order", "open -> submit", 6, ""),
        ("newest_first.csv", f"{COURSE} --in-file-order --where User=u2", "open -> submit", 2, ""),
        ("sessions.csv", f"{EVENTS} --session 30min --min-support 3", "read -> quiz", 6, ""),
        (
            "one_listener.json",
            "--time endTime --item artist --utility ms --session 30min",
            "Alder -> Birch",
            900,
            "one sequence, cut into 3 sessions",
        ),
        ("repeats.csv", f"{EVENTS} --merge-repeats --max-gap 1", "list -> item -> buy", 11, "5 repeats merged"),
        (
            "weighted_paths.csv",
            "--path path --item-separator ' ' --utility 1 --weight times --min-support 0.5",
            "home -> cart -> pay",
            270,
            "",
        ),
        ("basket_lines.csv", "--input-format baskets --item-separator ,", "(jam, tea)", 8, ""),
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
        ("till.csv", f"{TILL} --returns net", ["returns goes with quantity"]),
        ("wide_orders.csv", "--item item_1 --item item_2 --utility total_1 --utility total_2", ["--sql"]),
        ("paths.csv", "--input-format lines --item-separator '>'", ["--path"]),
        ("paths.csv", "--sequence path --item path --item-separator '>' --in-file-order --utility 1", ["--path"]),
        ("paths.csv", "--path path --utility 1", ["item_separator"]),
        *(("compact_stamp.csv", f"{STIU} --within {span}", ["--date-format"]) for span in ("1min", "60")),
        ("compact_month.csv", f"{STIU} --max-wait 1", ["--date-format"]),
        ("year_or_day.csv", STIU, ["--date-order"]),
        ("case_now.csv", f"{STIU} --against {INPUTS.as_posix()}/case_before.csv --paired", ["'Tea'", "'tea'"]),
        ("case_now.csv", f"{STIU} --against {INPUTS.as_posix()}/case_before.csv", ["'Tea'", "'tea'"]),
        ("events_priced.csv", f"{PRICED} --where event_type=purchases", ["nearest is 'purchase'"]),
        ("events_priced.csv", f"{PRICED} --where event_type", ["COLUMN=VALUE"]),
        *(
            (file, f"{NESTED} --item items.item_name --utility 1", ["--sql", "unnest"])
            for file in ("nested.jsonl", "nested.parquet")
        ),
        ("spaces.txt", "--sequence customer --time date --item item --utility value", ["--separator"]),
        ("basket_lines.csv", "--input-format baskets", ["--item-separator ','"]),
        (
            "quoted_loss.csv",
            "--sequence account --time shipped --item product --utility 1",
            ["--missing-values 'Not Available'", "--date-format"],
        ),
        ("sessions.csv", f"{EVENTS} --session 30", ["a unit"]),
        ("repeats.csv", f"{EVENTS} --weight time", ["one weight"]),
    ],
)
def test_a_refusal_of_one_line(cli, file, options, words):
    code, patterns, errors = mine(cli, file, options)
    assert (code, patterns, errors.count("\n")) == (2, [], 1)
    assert [word for word in words if word not in errors] == []


def test_the_way_to_skip_a_bad_date_works(cli):
    code, _, errors = mine(cli, "bad_date.csv", COURSE)
    remedy = re.search(r"give (--.*) \(1 row affected", errors)[1]
    assert code == 2 and mine(cli, "bad_date.csv", f"{COURSE} {remedy}")[:2] == (0, [("open -> submit", 2)])


def test_each_listed_pattern_is_explained_as_itself(cli):
    _, patterns, _ = mine(cli, "arrow_in_name.csv", S, k=2)
    assert [utility for _, utility in patterns] == [50, 3]
    for pattern, utility in patterns:
        assert f"utility {utility:g} in" in cli("explain", INPUTS / "arrow_in_name.csv", *S.split(), "-p", pattern)[1]


def test_a_mistyped_item_names_the_nearest(cli):
    assert "nearest is 'tea'" in cli("explain", INPUTS / "refund.csv", *REFUND.split(), "-p", "Tee")[2]
    assert "nearest is 'jam'" in mine(cli, "refund.csv", f"{REFUND} --exclude jamm")[2]
