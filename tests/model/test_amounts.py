"""Utilities are exact, whatever the caller's `decimal` context."""

import decimal
import json
from decimal import Context, Decimal

import pandas as pd
import pytest

import tus
from tus.model.amounts import to_text, units_reaching
from tus.model.limits import MAX_TOTAL_UTILITY
from tus.result import result_content

COLUMNS = {"sequence": "who", "time": "when", "item": "what"}
PRICES = [Decimal("1234.5678"), Decimal("1.11")]
SIGNALS = "Clamped DivisionByZero FloatOperation Inexact InvalidOperation Overflow Rounded Subnormal Underflow"
CONTEXTS = {
    "default": Context(),
    "low precision": Context(prec=3),
    "rounding down": Context(prec=2, rounding=decimal.ROUND_FLOOR),
    "every trap": Context(prec=3, traps=[getattr(decimal, name) for name in SIGNALS.split()]),
    "no traps": Context(traps=[]),
    "small exponents": Context(Emin=-1, Emax=1, clamp=1, capitals=0),
}


@pytest.fixture(params=CONTEXTS, autouse=True)
def callers_context(request):
    with decimal.localcontext(CONTEXTS[request.param]) as context:
        yield
        assert not any(context.flags.values())


def log(**columns):
    return pd.DataFrame({"who": 1, "when": [1, 2], "what": ["a", "b"], **columns})


@pytest.mark.parametrize(
    "build",
    [
        lambda: tus.Database.from_sequences([[{"a": PRICES[0]}, {"b": PRICES[1]}]]),
        lambda: tus.Database.from_frame(log(paid=PRICES), **COLUMNS, utility="paid"),
        lambda: tus.Database.from_frame(log(), **COLUMNS, price=dict(zip("ab", PRICES, strict=True))),
        lambda: tus.Database.from_frame(log(), **COLUMNS, utility="617.8389"),
        lambda: tus.Database.from_frame(log(paid=PRICES, when=[Decimal("1.5"), 2.5]), **COLUMNS, utility="paid"),
    ],
    ids=["sequences", "column", "price table", "constant", "Decimal times"],
)
def test_decimals_are_mined_and_written_whole(build):
    result = tus.mine(build(), min_utility="1235.6778")
    assert [(str(pattern), pattern.utility) for pattern in result] == [("a -> b", 1235.6778)]
    assert all("1235.6778" in result_content(result, format) for format in ("table", "csv", "json", "spmf"))
    assert len(tus.mine(build(), min_utility=Decimal("1235.67781"))) == 0


def test_json_keeps_digits_that_a_float_would_lose(cli, tmp_path):
    exact, file = Decimal("12345678901234567.89"), tmp_path / "large.txt"
    tus.Database.from_sequences([[{7: exact}]]).write_spmf(file)
    mined = json.loads(cli("mine", file, "-k", 1, "--format", "json")[1], parse_float=Decimal)
    assert mined["threshold"] == mined["patterns"][0]["utility"] == exact
    assert json.loads(cli("explain", file, "-p", 7, "--format", "json")[1], parse_float=Decimal) == {
        "utility": exact,
        "support": 1,
        "occasions": 1,
        "total": exact,
        "matches": [{"sequence": 1, "share": exact, "events": [{"time": 1, "item": 7, "utility": exact}]}],
    }


def test_thresholds_round_up_to_a_unit():
    thresholds = [1234.561, "1234.56", "1." + "0" * 40 + "1", 0, -5, "1e-999999999", "1e999999999", float("inf")]
    expected = [123457, 123456, 101, 1, 1, 1, MAX_TOTAL_UTILITY, MAX_TOTAL_UTILITY]
    assert [units_reaching(threshold, 2) for threshold in thresholds] == expected


def test_what_is_no_amount_is_refused():
    for threshold in ("much", float("nan"), [1]):
        with pytest.raises(tus.InputError, match="min_utility must be a number"):
            units_reaching(threshold, 0)
    for utility in (Decimal("1e30"), Decimal("1e-30")):
        with pytest.raises(tus.InputError, match="overflow"):
            tus.Database.from_sequences([[{"a": utility}]])


def test_amounts_as_text():
    texts = [to_text(units, decimals) for units, decimals in [(-5, 2), (0, 3), (-1234500, 4), (-7, 0), (1, 18)]]
    assert texts == ["-0.05", "0.000", "-123.4500", "-7", "0.000000000000000001"]
