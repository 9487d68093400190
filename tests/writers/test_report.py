"""The report, as its text and in a browser."""

import html
import io
import json
import re
import shutil

import pandas as pd
import pytest
from cases import endless_database

import tus

HOSTILE = '<img src=x onerror="document.title=1"></script>'
ITEMS = [
    "Tea",
    "Steak",
    "55",
    "1554",
    '12" pizza',
    "FROZEN MEAT",
    "MEAT",
    "FROZEN PEAS",
    "\u05d7\u05dc\u05d1",
    "\u0634\u0627\u064a",
]
COLUMNS = {"sequence": "CustomerID", "time": "day", "item": "product", "utility": "spend"}


def log_of(rows, **options):
    return tus.Database.from_frame(pd.DataFrame(rows, columns=[*COLUMNS.values()]), **COLUMNS | options)


def text_of(result, folder):
    result.write(folder / "report.html")
    body = re.sub(r"<(script|style)>.*?</\1>|<[^>]*>", "", (folder / "report.html").read_text("utf-8"), flags=re.S)
    return " ".join(html.unescape(body).split())


def test_a_page_names_its_data_in_the_users_words(tmp_path):
    rows = "".join(f"{who},2024-0{month}-1{month},tea\n" for who in "ab" for month in (1, 3, 3))
    (tmp_path / "visits.csv").write_text(f"CustomerID,day,product\n{rows}")
    db = tus.read(tmp_path / "visits.csv", **COLUMNS | {"utility": 1}, period="month")
    text = text_of(tus.mine(db, min_utility=5), tmp_path)
    assert "Which patterns account for at least 5 events?" in text
    assert "First is tea, then tea: it occurs in 2 customers and accounts for 6 events." in text
    assert "2 customers with 6 events and 1 different item, from 2024-01-11 to 2024-03-13" in text
    assert all(words in text for words in ("visits.csv", "CustomerID for the customers", "Each month is one step"))
    assert "earn" not in text and "--" not in text and str(tmp_path) not in text


def test_a_page_names_its_baseline(tmp_path):
    tus.Database.from_sequences([[{"a": 10**6}]] * 4).write_spmf(tmp_path / "last_year.txt")
    db, other = tus.Database.from_sequences([[{"a": 1234567.5}]]), tus.read(tmp_path / "last_year.txt")
    text = text_of(tus.mine(db, 1, against=other, alpha=1, productive=False), tmp_path)
    assert "last_year.txt: 4 sequences" in text and "1,234,567.50 " in text and "1234567" not in text


def test_a_wait_is_until_the_next_purchase_and_not_the_dearest(tmp_path):
    days = {"2024-01-01": 90, "2024-01-08": 1, "2024-01-15": 1, "2024-06-01": 90}
    result = tus.mine(log_of([["ann", day, "beef", spend] for day, spend in days.items()]), 1, max_length=2)
    assert "Typical wait 7 days" in text_of(result, tmp_path)


@pytest.mark.parametrize(("most", "is_marked"), [(6, True), (5, False)])
def test_a_pattern_from_mostly_one_sequence_is_marked(tmp_path, most, is_marked):
    result = tus.mine(log_of([[who, 1, "tea", spend] for who, spend in zip("abc", (most, 3, 2), strict=True)]), 1)
    assert ("mostly one customer" in text_of(result, tmp_path)) == is_marked
    assert ("more than half" in str(result.summary())) == is_marked


def test_a_partial_page_says_which_ranks_are_final(tmp_path):
    db = tus.Database.from_sequences([*endless_database(), [{"a": 10**9}], [{"b": 10**8}]])
    text = text_of(tus.mine(db, 5, time_limit=0.2), tmp_path)
    assert all(words in text for words in ("Incomplete.", "Every figure here is true", "Ranks 1 to 2 are final"))


def test_a_page_of_very_long_patterns_spends_a_few_bytes_on_each_item(tmp_path):
    db = tus.Database.from_sequences([[{f"a rather long name {n}": 1 + n} for n in range(1500)]])
    tus.mine(db, 100).write(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 16 * 100 * 1500


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's page, which must load nothing else and raise no error."""
    page, requests, errors = browser.new_page(viewport={"width": 360, "height": 700}), set(), []
    page.on("request", lambda request: requests.add(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(result):
        result.write(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_page
    assert (requests, errors) == ({(tmp_path / "report.html").as_uri()}, [])


def ranks(page):
    return list(map(int, page.locator("tbody tr:visible td:first-child").all_inner_texts()))


@pytest.fixture(scope="module")
def shop():
    return tus.mine(log_of([["ann", day, item, 1] for day, item in enumerate([*ITEMS, HOSTILE])]), 66, max_length=2)


def test_the_filter_takes_whole_items_and_survives_going_back(opened, shop, tmp_path):
    shop.write(tmp_path / "top.json")
    page, patterns = opened(shop), json.loads((tmp_path / "top.json").read_text("utf-8"))["patterns"]
    for item in [*ITEMS, HOSTILE]:
        page.get_by_label("Filter by item").fill(item)
        assert ranks(page) == [rank for rank, each in enumerate(patterns, 1) if [item] in each["itemsets"]]
        assert page.locator("mark:visible").all_inner_texts() == [item] * 11
    page.goto("about:blank")
    page.go_back()
    assert len(ranks(page)) == (11 if page.get_by_label("Filter by item").input_value() else 66)
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 360


def test_each_printed_page_of_the_table_has_its_headings(opened, shop):
    from pypdf import PdfReader

    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(opened(shop).pdf(format="A5"))).pages]
    with_rows = [text for text in sheets if re.search(r"\b[12] 1 [12]$", text, re.M)]
    assert len(with_rows) > 1 and all("rank pattern" in text for text in with_rows)


def test_a_long_pattern_is_cut_between_items_and_opens_whole(opened):
    page = opened(tus.mine(tus.Database.from_sequences([[{1000 + n: 1 + n} for n in range(150)]]), 3))
    first = page.locator("tbody tr").first
    left_out = sum(int(text.split()[0]) for text in first.locator(".left-out").all_inner_texts())
    assert first.locator(".name .item").count() + left_out == 150
    page.get_by_label("Filter by item").fill("1075")
    first.locator("summary").click()
    assert ranks(page) == [1, 2, 3]
    assert first.locator(".whole .item").all_inner_texts() == [str(1000 + n) for n in range(150)]


def test_names_keep_their_order_and_bars_their_proportions_on_a_phone(opened):
    page = opened(tus.mine(log_of([["ann", 1, ITEMS[-2], 1], ["ann", 2, ITEMS[-1], 3]]), 3))
    earlier, later = (page.locator(".chart .item").nth(place).bounding_box()["x"] for place in (0, 1))
    widths = [bar.bounding_box()["width"] for bar in page.locator(".chart .bar").all()]
    assert earlier < later and [4 * width / widths[0] for width in widths] == pytest.approx([4, 3, 1], rel=0.02)
    page.locator("th").nth(2).click()
    page.locator("th").nth(2).click()
    assert ranks(page) == [3, 2, 1]
