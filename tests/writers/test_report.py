"""The report, as its text and in a browser."""

import html
import io
import json
import re
import shutil
import signal

import pandas as pd
import pytest
from cases import endless_database
from conftest import ROOT

import tus
from tus.analysis.progression import Progression

INPUTS = ROOT / "tests" / "inputs"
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


def test_a_shortened_pattern_keeps_its_steps(tmp_path):
    sizes = [9, 1, 4, 1, 1, 30, 8]
    db = tus.Database.from_sequences(
        [[{f"a long name {step}.{n}": 1 for n in range(size)} for step, size in enumerate(sizes)]]
    )
    text = text_of(tus.mine(db, 1), tmp_path)
    assert (
        "4 more items) \u2192 5 more steps with 37 items \u2192 (6 more items, a long name 6.6, a long name 6.7)"
        in text
    )
    assert "4 more items, then 5 more steps with 37 items, then 6 more items together with a long name 6.6" in text
    visits = tus.read(INPUTS / "three_visits.csv", sequence="customer", time="day", item="product", utility="amount")
    assert text_of(tus.mine(visits, 1), tmp_path).partition(": it occurs")[0].count(", then") == 2


def test_a_step_says_how_soon_it_follows_and_none_is_left_out(tmp_path):
    db = log_of([["ann", 2 * day, f"item {day}", 1] for day in range(12)])
    text = text_of(tus.mine(db, 1, max_wait=3), tmp_path)
    assert text.count("Typical wait 2 in the unit of day. It follows within 3 in the unit of day in 100.0%") == 11
    assert "It follows at some later time in" in text_of(tus.mine(db, 1), tmp_path)


@pytest.mark.parametrize(
    ("column", "noun"),
    [
        ("customer_city", "customer_city values"),
        ("first_name", "first_name values"),
        ("Account No.", "accounts"),
        ("userid", "users"),
        ("user.id", "users"),
        ("who", "sequences"),
    ],
)
def test_what_the_sequences_are_called(tmp_path, column, noun):
    log = pd.DataFrame({column: list("abc"), "day": 1, "product": "tea", "spend": [1000.5, 469, -0.7]})
    text = text_of(tus.mine(tus.Database.from_frame(log, **COLUMNS | {"sequence": column}), 2), tmp_path)
    assert f"3 {noun} and accounts for 1,468.80 in spend" in text and "before losses" in text
    assert not re.search(r"\b[Aa] [aeio]|All 1|top 1|conditions below|patterns account for 1", text)


def test_a_page_claims_no_test_that_was_not_made_and_tells_two_files_apart(tmp_path):
    for year, spend in (("2023", 1), ("2024", 2)):
        (tmp_path / year).mkdir()
        (tmp_path / year / "sales.csv").write_text(
            f"CustomerID,day,product,spend\n{year},1,tea,{spend}\n{year},1,jam,1\n"
        )
    before, now = (tus.read(tmp_path / year / "sales.csv", **COLUMNS) for year in ("2023", "2024"))
    text = text_of(tus.mine(now, 1, against=before, alpha=1), tmp_path)
    assert "Source2024/sales.csv" in text and "in 2023/sales.csv" in text and tmp_path.name not in text
    for against in ("order", "baskets"):
        text = text_of(tus.mine(now, 1, against=against, alpha=1), tmp_path)
        assert "may be chance" in text and not re.search("beyond (what )?chance", text)


def test_ctrl_c_while_a_page_is_built_still_saves_the_list(cli, tmp_path, monkeypatch):
    def ctrl_c_once(*arguments):
        monkeypatch.undo()
        signal.raise_signal(signal.SIGINT)
        return Progression.steps(*arguments)

    monkeypatch.setattr(Progression, "steps", ctrl_c_once)
    code, _, errors = cli("mine", "--dataset", "paper", "-k", 60, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert (code, page.count("<tr data"), page.count('class="funnel"')) == (3, 60, 25) and "interrupted" in errors


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def browser(request):
    if not (program := shutil.which(request.param)):
        pytest.skip(f"needs {request.param}")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=program)
        else:  # through WebDriver BiDi, as Playwright's own protocol needs a patched build
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")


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
    assert (requests - {(tmp_path / "report.html").as_uri()}, errors) == (set(), [])


def ranks(page):
    return list(map(int, page.locator("tbody tr:visible td:first-child").all_inner_texts()))


@pytest.fixture(scope="module")
def shop():
    return tus.mine(log_of([["ann", day, item, 1] for day, item in enumerate([*ITEMS, HOSTILE])]), 66, max_length=2)


def test_the_filter_takes_whole_items_and_survives_going_back(opened, shop, tmp_path, browser):
    shop.write(tmp_path / "top.json")
    page, patterns = opened(shop), json.loads((tmp_path / "top.json").read_text("utf-8"))["patterns"]
    for item in [*ITEMS, HOSTILE]:
        page.get_by_label("Filter by item").fill(item)
        assert ranks(page) == [rank for rank, each in enumerate(patterns, 1) if [item] in each["itemsets"]]
        assert page.locator("mark:visible").all_inner_texts() == [item] * 11
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 360
    if browser.browser_type.name == "chromium":  # Playwright loses track of a page that Firefox restores
        page.goto("about:blank")
        page.go_back()
        assert len(ranks(page)) == (11 if page.get_by_label("Filter by item").input_value() else 66)


def test_the_filter_takes_a_part_of_a_name_and_codes_sort_as_numbers(opened):
    page = opened(tus.mine(log_of([[item, 1, item, 1] for item in ("P\u00c2TE SAUCE", "pates", "100", "9", "20")]), 5))
    page.locator("th").nth(1).click()
    assert page.locator("tbody .name").all_inner_texts()[:3] == ["9", "20", "100"]
    page.get_by_label("Filter by item").fill("pate")
    assert sorted(page.locator("mark:visible").all_inner_texts()) == ["P\u00c2TE SAUCE", "pates"]


def test_each_name_has_a_box_and_a_long_heading_leaves_the_pattern_room(opened):
    amount = "Net sales amount excl. VAT (EUR)"
    log = pd.read_csv(INPUTS / "commas.csv").rename(columns={"u": amount})
    page = opened(
        tus.mine(
            tus.Database.from_frame(log, sequence="s", time="t", item="i", utility=amount),
            1,
            rank_by="average",
            min_length=4,
        )
    )
    for place in (".finding", ".chart", "tbody .name"):
        assert page.locator(f"{place} .item").all_inner_texts() == ["Bread", "Bread, rye", "rye", "Tea \u2192 Cake"]
    for width in (360, 740, 768, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.locator("td.pattern").bounding_box()["width"] > 250
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_each_printed_page_of_the_table_has_its_headings(opened, shop, browser):
    from pypdf import PdfReader

    scale = 2.54 if browser.browser_type.name == "firefox" else 1  # Playwright hands it inches as centimetres
    printed = opened(shop).pdf(width=f"{148 * scale}mm", height=f"{210 * scale}mm")
    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(printed)).pages]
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
