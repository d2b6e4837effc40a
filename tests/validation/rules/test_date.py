from datetime import date, datetime

import pytest
from pydantic import ValidationError

from inspector.validation.rules import RULES

NOON = datetime.fromisoformat("2026-03-15T12:00:00Z").timestamp()
WINDOW = {"earliest": "-30d", "latest": "2026-12-31"}
EXPECTED = {
    "": [
        "2026-02-13",
        "2026-02-13T12:00:00Z",
        "2026-12-31T23:59:59.999999999z",
        "2026-06-01 09:30",
        "2027-01-01T01:00+02:00",
    ],
    "window": [
        "2026-02-12",
        "2026-02-13T11:59:59Z",
        "2027-01-01",
        "2026-12-31T23:00:00-05:00",
        "0001-01-01",
        "9999-12-31",
    ],
    "invalid": [
        *("", None, 20260301, "tomorrow", "03/04/2026", "20260301", "2026-W10-1", "2026-02-29", "2026-03-01\n"),
        *("2026-03-01;12:00", "2026-03-01T25:00", "２０２６-03-01", "0001-01-01T00:00+14:00", "2026-03-01T00:00+99:00"),
    ],
}


@pytest.mark.parametrize(("value", "expected"), [(v, rule) for rule, values in EXPECTED.items() for v in values])
def test_dates(broken, value, expected):
    assert broken("date", WINDOW, value, time=NOON) == expected


def test_with_no_time_only_the_offsets_are_unchecked(broken):
    assert [broken("date", WINDOW, v) for v in ("2026-03-01", "2027-03-01", "x")] == ["no_context", "window", "invalid"]
    assert broken("date", {"latest": date(2026, 12, 31)}, "2026-03-01") == ""


def test_offsets_in_hours_and_weeks_and_beyond_the_calendar(broken):
    rule = {"earliest": "0h", "latest": "+1w"}
    values = ("2026-03-15", "2026-03-15T11:00Z", "2026-03-22", "2026-03-23")
    assert [broken("date", rule, value, time=NOON) for value in values] == ["", "window", "", "window"]
    assert broken("date", {"earliest": "-999999w", "latest": "999999w"}, "2026-03-15", time=NOON) == ""


def test_only_a_date_with_one_reading_is_respelled(breaches):
    assert breaches("date", {}, "2026/3/4")[0].replacement == "2026-03-04"
    assert not breaches("date", {}, "3/4/2026")[0].replacement


@pytest.mark.parametrize("mistake", [{"earliest": "-1m"}, {"latest": 30}, {"earliest": "2d", "latest": "1d"}])
def test_mistaken_settings(mistake):
    with pytest.raises(ValidationError):
        RULES["date"].model_validate(mistake)
