"""Event logs, as people save them."""

import gzip
import io
from decimal import Decimal

import pandas as pd
import pytest
from cases import rows

import tus

COLUMNS = {"sequence": "customer", "time": "day", "item": "product", "utility": "amount"}
CLEAN = """customer,day,product,amount
c1,2024-02-03,thé,1234.50
c2,2024-01-20,milk,3.75
c1,2023-12-05,007,3.50
c1,2023-12-05,milk,1.00
c2,2024-11-01,thé,8.00
c1,2023-12-05,milk,0.25
c2,2024-01-20,007,-2.10
"""
SEQUENCES = [[{"007": 3.5, "milk": 1.25}, {"thé": 1234.5}], [{"milk": 3.75, "007": -2.1}, {"thé": 8}]]


def everything(db):
    return rows(tus.mine(db, min_utility=0))


EXPECTED = everything(tus.Database.from_sequences(SEQUENCES))


def frame():
    return pd.read_csv(io.StringIO(CLEAN), dtype={"product": str}, parse_dates=["day"])


def dated(spelling):
    return frame().to_csv(index=False, date_format=spelling)


@pytest.fixture
def read(tmp_path):
    def read(content, name="log.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tus.read(tmp_path / name, **{**COLUMNS, **options})

    return read


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "quoted decimal commas": frame().to_csv(index=False, decimal=","),
    "thousands and currency": CLEAN.replace("1234.50", '"$1,234.50"').replace("-2.10", "($2.10)"),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-32": CLEAN.encode("utf-32"),
    "two files joined": CLEAN.replace("c1,2023-12-05,007", "\ufeffcustomer,day,product,amount\nc1,2023-12-05,007"),
    "header case and spaces": CLEAN.replace("customer,day", " Customer , DAY"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "empty rows": CLEAN.replace("\nc2", "\n\n,,,\n  \nc2") + "\n\n",
    "title": "Sales by customer, 2024\n\n" + CLEAN,
    "excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("0\n", "0,\n").replace("5\n", "5,\n"),
    "index column": frame().to_csv(),
    "decomposed accent": CLEAN.replace("thé,8", "the\u0301,8"),
    "day first": dated("%d/%m/%Y"),
    "month first": dated("%m/%d/%y %I:%M %p"),
    "weekdays": dated("%a %d/%m/%Y"),
    "time first": dated("%H:%M %d %m %Y"),
    "short month names": dated("%d-%b-%Y"),
    "compact, day first": dated("%d%m%Y"),
    "compact, first zero lost": dated("%d%m%Y").replace(",0", ",").replace(",07", ",007"),
    "months": dated("%m.%Y"),
    "named months": dated("%b %Y"),
    "quotes after spaces": CLEAN.replace(",milk", ', "milk"'),
    "a note over two lines": CLEAN.replace("\n", ',"one\ntwo"\n'),
    "dots": dated("%d.%m.%Y"),
    "month names": dated("%d %b %Y"),
    "long dates": dated("%B %d, %Y"),
    "compact dates": dated("%Y%m%d"),
    "time zones": dated("%Y-%m-%dT%H:%M:%S+02:00"),
    "mixed dates": CLEAN.replace("2024-02-03", "3 Feb 2024").replace("2024-01-20", "20/01/2024"),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_files_give_the_clean_answer(read, name):
    assert everything(read(SAVED[name])) == EXPECTED


def test_other_containers(read, tmp_path):
    assert everything(read(gzip.compress(CLEAN.encode()), "log.csv.gz")) == EXPECTED
    for name in ("log.parquet", "log.PQ"):
        assert everything(read(frame().to_parquet(), name)) == EXPECTED
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Sales report": []}).to_excel(book, sheet_name="Log", index=False)
        frame().to_excel(book, sheet_name="Log", startrow=2, startcol=1, index=False)
    assert everything(tus.read(tmp_path / "book.xlsx", sheet="Log", **COLUMNS)) == EXPECTED


@pytest.mark.parametrize(
    "change",
    [
        lambda log: log.sample(frac=1, random_state=1),
        lambda log: log.convert_dtypes(),
        lambda log: log.convert_dtypes(dtype_backend="pyarrow"),
        lambda log: log.astype("category"),
        lambda log: log.astype(object),
        lambda log: log.astype({"amount": "float32"}),
        lambda log: log.assign(day=log["day"].dt.date, amount=log["amount"].astype(str).map(Decimal)),
        lambda log: log.assign(day=log["day"].dt.tz_localize("Europe/Paris")),
        lambda log: log.assign(day=log["day"].dt.to_period("D")),
        lambda log: log.assign(day=log["day"].rank(method="dense")),
    ],
)
def test_frames_of_any_types(change):
    assert everything(tus.Database.from_frame(change(frame()), **COLUMNS)) == EXPECTED


def test_numbers_sort_as_numbers_and_plain_integers_stay_integers(read):
    assert tus.mine(read("customer,day,product,amount\n1,10,5,1\n1,9,60,1\n"), 1)[0].itemsets == ((60,), (5,))


def test_items_that_look_missing_are_names(read):
    assert set(read("customer,day,product,amount\nNa,1,NA,1\nNan,2,null,1\n").items) == {"NA", "null"}


@pytest.mark.parametrize(("period", "itemsets"), [(None, 6), ("hour", 5), ("day", 4), ("week", 3), ("month", 2)])
def test_periods(read, period, itemsets):
    times = ["01-01 09:00", "01-01 09:59", "01-01 23:30", "01-07 12:00", "01-08 12:00", "02-20 12:00"]
    log = "customer,day,product,amount\n" + "".join(f"c,2024-{time}-05:00,a,1\n" for time in times)
    assert read(log, period=period).describe()["itemsets"] == itemsets


def test_the_ways_to_give_utility(read, tmp_path):
    log = "customer,day,product,quantity,price\nc,1,007,3,0.10\nc,2,b,0.5,2.25\n"
    (tmp_path / "prices.csv").write_text("Product;Price\nb;2,25\n007;0,10\nunsold;9\n")
    prices = {"007": 0.1, "b": 2.25}
    for price in ("price", tmp_path / "prices.csv", str(tmp_path / "prices.csv"), prices, pd.Series(prices)):
        assert tus.mine(read(log, utility=None, quantity="quantity", price=price), 1).threshold == 1.425
    assert tus.mine(read(log, utility=1), 1).threshold == 2
    with pytest.raises(tus.InputError, match="either utility or price"):
        read(log, utility=1, price="price")
    with pytest.raises(tus.InputError, match=r"row 3: 'b' .* has no price"):
        read(log, utility=None, quantity="quantity", price={"007": 1})
    with pytest.raises(tus.InputError, match="more than one price"):
        read(log, utility=None, price=pd.DataFrame({"product": ["b", "b", "007"], "price": [1, 2, 3]}))


HEADER = "customer,day,product,amount\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "c,01/01/2024,a,1\nc,03/04/2024,b,1\n", "row 3: '03/04/2024' .* day or the month"),
        (HEADER + "c,24-01-15,a,1\n", "row 2: .*--date-order"),
        (HEADER + "c,13/01/2024,a,1\nc,01/13/2024,b,1\n", "row 2: '13/01/2024' .* no date"),
        (HEADER + "c,2024-01-01,a,1\nc,soon,b,1\n", "row 3: 'soon' .* neither a number nor a date"),
        (HEADER + "c,2024-01-01,a,1\nc,2024-13-01,b,1\n", "row 3: '2024-13-01'"),
        (HEADER + "c,2024-01-01 10:00Z,a,1\nc,2024-01-01 11:00,b,1\n", "row 3: .* no time zone"),
        ("Title\n" + HEADER + "c,1,a,1\n\n \n,2,b,1\n", "row 6: the cell in column 'customer' is empty"),
        (HEADER + "c,1,a,\n", "row 2: the cell in column 'amount' is empty"),
        (HEADER + "c,1,a,n/a\n", "row 2: .* spelled 'n/a'.*--blank-utility"),
        (HEADER + "c,1,a,free\nc,1,a,1\nc,2,a,free\n", r"row 2: 'free' .* not a number \(2 rows affected"),
        (HEADER + 'c,1,a,"1,234"\n', "row 2: '1,234' .*--decimal"),
        (HEADER.replace(",", ";") + "c;1;a;1.234\n", "row 2: '1.234' .*--decimal"),
        (HEADER + 'c,1,a,1.5\nc,1,a,2.5\nc,1,a,"1,5"\n', "row 4: '1,5' .* another decimal mark"),
        (HEADER + "c,1,a,$1\nc,1,a,€1\n", "row 3: .* second currency"),
        (HEADER + "c,1,a,1\nc,1,a,1,50\n", "row 3 has 5 cells"),
        (HEADER + "c,1,a,1,50\nc,1,a,1,50\n", "row 2 has 5 cells"),
        (HEADER + 'c,1,"a,1\nc,1,b,2\n', "row 2 has 3 cells"),
        ("customer,day,product,amount,note\n" + 'c,1,a,1,"oops\nc,1,b,2,x\n', "quote"),
        ("customer,day,sku,amount\nc,1,a,1\n", "no column 'product'. The columns are: customer, day, sku, amount"),
        ("customer,day,product,Amount,AMOUNT\nc,1,a,1,2\n", "2 columns are named 'amount'"),
        (HEADER + "c,1,a\0,1\n", "line 2 holds a NUL byte"),
        (HEADER + 'c,1,"Big pizza,2\nc,2,b,3\nc,3,12" sub,4\n', "line 2 opens a quote"),
        (HEADER + "c,Nov-23,a,1\nc,Jan-24,a,1\n", "row 2: 'Nov-23' .* one reading"),
        (HEADER + "c,24/01/05,a,1\n", "row 2: .*--date-order"),
        (HEADER + "c,2024.1,a,1\nc,2024.10,a,1\n", "row 2: .*--date-format"),
        (HEADER + "c,7.1,a,1\nc,7.10,a,1\n", "row 3: '7.10' .* same number"),
        (HEADER + "c,1022025,a,1\nc,2012025,a,1\n", "row 2: .*--date-order"),
        (HEADER + "c,122023,a,1\nc,12024,a,1\n", "row 2: .*--date-format"),
        (HEADER + "c,311220231000,a,1\nc,10120240900,a,1\n", "row 2: .*--date-format"),
        (HEADER + "c,1,a,1.200 €\nc,1,a,950 €\n", "row 2: .*--decimal"),
        (HEADER + "c,1,a,12345678901234.567\nc,1,a,0.001\n", "overflow"),
        ("", "the file is empty"),
    ],
)
def test_faults_name_the_row_and_the_cause(read, content, message):
    with pytest.raises(tus.InputError, match=f"log.csv: .*{message}"):
        read(content)


def test_options_settle_what_is_ambiguous(read):
    log = HEADER + 'c,03/04/2024,a,"1,234"\nc,04/03/2024,b,1\n'
    assert rows(tus.mine(read(log, date_order="day", decimal=","), 1)) == [((("b",), ("a",)), 2.234, 1)]
    assert rows(tus.mine(read(log, date_order="month", decimal="."), 1)) == [((("a",), ("b",)), 1235, 1)]
    assert read((HEADER + "c,1,чай,1\n").encode("cp1251"), encoding="cp1251").items == ["чай"]


def test_a_header_alone_is_an_empty_database(read):
    assert everything(read(HEADER)) == []


@pytest.mark.parametrize("name", ["log.parquet", "log.xlsx", "log.csv.gz"])
def test_a_damaged_file_is_named(read, name):
    with pytest.raises(tus.InputError, match=name):
        read(b"PK\x03\x04 not what it claims to be", name)


def test_zones_count_in_the_order(read):
    db = read(HEADER + "c,2024-01-15 10:00:00 UTC+2,a,1\nc,2024-01-15 09:30:00 GMT+00:00,b,1\n")
    assert str(tus.mine(db, 1)[0]) == "a -> b"


def test_a_workbooks_numbers_are_not_read_as_text(tmp_path):
    log = pd.DataFrame({"customer": 1, "day": [1, 2], "product": [7, "7"], "amount": [1.125, "2,50"]})
    log.to_excel(tmp_path / "log.xlsx")
    assert rows(tus.mine(tus.read(tmp_path / "log.xlsx", **COLUMNS), 1)) == [(((7,), (7,)), 3.625, 1)]


def test_an_empty_row_keeps_parquets_integers_whole(read):
    log = pd.DataFrame({"product": [2**60 + 1, 2**60 + 2, None]}, dtype="Int64")
    log = log.assign(customer=log["product"] % 2, day=log["product"] % 2, amount=log["product"] % 2)
    assert read(log.to_parquet(), "log.parquet").items == [2**60 + 1, 2**60 + 2]


@pytest.mark.parametrize(
    "prices",
    [
        pd.DataFrame({"pack": [2, 1], "price": [0.1, 30]}, index=pd.Index([1, 2], name="product")),
        pd.DataFrame({"unit_price": [0.1, 30], "sku": [1, 2]}),
        pd.Series([0.1, 30], [1, 2], "float32"),
    ],
)
def test_price_tables_are_read_by_their_names(prices):
    log = pd.DataFrame({"customer": 1, "day": 1, "product": [1.0, 2.0]})
    assert tus.utility(tus.Database.from_frame(log, **COLUMNS | {"utility": None, "price": prices}), [1]) == 0.1


def test_a_product_of_computed_columns():
    log = pd.DataFrame({"customer": [1], "day": 1, "product": "a", "quantity": 2 / 3, "price": 2.99 / 1.19})
    db = tus.Database.from_frame(log, **COLUMNS | {"utility": None, "quantity": "quantity", "price": "price"})
    assert tus.utility(db, "a") == pytest.approx(2 / 3 * 2.99 / 1.19, rel=1e-10)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Jan 5, 2024 12:02 AM", "2024-01-05 00:02"),
        ("January 5, 2024 at 12:02pm", "2024-01-05 12:02"),
        ("1/15/2024 9:02:03 PM", "2024-01-15 21:02:03"),
        ("2024/1/5 9:02", "2024-01-05 09:02"),
        ("2024-01-05T09:02:03.25-0530", "2024-01-05 14:32:03.25Z"),
        ("Fri, 05 Jan 2024 09:02:03 GMT", "2024-01-05 09:02:03Z"),
        ("Fri Jan  5 09:02:03 2024", "2024-01-05 09:02:03"),
        ("5th Jan 2024", "2024-01-05"),
        ("2024-01", "2024-01-01"),
        ("2024Q2", "2024-04-01"),
        ("9:02", "1970-01-01 09:02"),
    ],
)
def test_spellings_of_a_moment(read, written, meant):
    assert read(f'{HEADER}c,"{written}",a,1\n').times[0] == pd.Timestamp(meant)


def test_a_time_too_large_for_64_bits(read):
    assert str(tus.mine(read(f"{HEADER}c,{'1' * 72},b,1\nc,25,a,2\n"), 1)[0]) == "a -> b"


@pytest.mark.parametrize("as_periods", [False, True])
def test_weeks_that_look_regular_are_still_sorted(as_periods):
    days = pd.to_datetime(["2022-10-01", "2021-01-01", "2020-05-01", "2020-03-01"])  # in weeks of a fourth Monday
    log = pd.DataFrame({"customer": 1, "day": days.to_period("W") if as_periods else days, "product": list("dcba")})
    db = tus.Database.from_frame(log.assign(amount=1), **COLUMNS, period=None if as_periods else "week")
    assert str(tus.mine(db, 1)[0]) == "a -> b -> c -> d"
    assert db.times[0] == pd.Timestamp("2020-02-24")


def test_a_price_file_follows_the_logs_options(read, tmp_path):
    (tmp_path / "prices.csv").write_bytes("product;price\nщи;1,234\n".encode("cp1251"))
    log = (HEADER + "c,1,щи,1\n").encode("cp1251")
    db = read(log, utility=None, price=tmp_path / "prices.csv", decimal=",", encoding="cp1251")
    assert tus.utility(db, "щи") == 1.234


def test_a_choice_is_checked_in_python_too():
    with pytest.raises(tus.InputError, match="date_order must be one of"):
        tus.Database.from_frame(frame(), **COLUMNS, date_order="week")


def one_customer(**columns):
    return tus.Database.from_frame(
        pd.DataFrame({"s": 1, "t": 1, "i": "a", "u": 1} | columns), sequence="s", time="t", item="i", utility="u"
    )


def test_the_century_of_a_year_with_two_digits():
    db = one_customer(t=["31/12/68", "31/12/69", "31/12/99", "31/12/00"])
    assert db.times.year.tolist() == [1969, 1999, 2000, 2068]


@pytest.mark.parametrize("loss", ["2.10-", "(2.10)", "-2.10", "\u22122.10", "-2.100E+00"])
def test_the_spellings_of_a_loss(loss):
    assert tus.utility(one_customer(u=[loss]), "a") == -2.1


def test_the_checksum_covers_the_times():
    for times in (["2024-01-01", "2024-01-02"], [1, 2]):
        assert one_customer(t=times[:1]).checksum != one_customer(t=times[1:]).checksum
