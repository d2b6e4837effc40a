import pytest

from inspector.importers.times import parse_time
from tests.importers.payloads import TIME


@pytest.mark.parametrize(
    "value",
    [
        *(TIME * scale for scale in (1, 1.0, 10**3, 10**6, 10**9)),
        str(TIME * 10**9),
        "2026-03-01T09:00:00Z",
        "2026-03-01t09:00:00z",
        "2026-03-01T10:00:00+01:00",
        "2026-03-01T09:00:00.000000000Z",
        "2026-03-01 09:00:00,000",
        " 2026-03-01 09:00:00 UTC ",
        "2026/3/1 9:00",
        "20260301T090000Z",
        "Sun, 01 Mar 2026 09:00:00 GMT",
    ],
)
def test_spellings_of_one_time(value):
    assert parse_time(value) == TIME


@pytest.mark.parametrize(
    "value",
    ["01/03/2026 09:00", "1 Mar 2026 9:00 PM", "1.77236E+12", "soon", "", 0, -5, True, float("nan"), 10**40, {}],
)
def test_what_is_unclear_is_no_time(value):
    assert parse_time(value) is None
