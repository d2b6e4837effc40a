import pytest

from inspector.validation.retries import MAX_STREAKS, Retries


@pytest.mark.parametrize(
    ("calls", "marks"),
    [
        ("x x x x", "..!!"),
        ("x x + x x x", ".....!"),
        ("x1 x1 x1 x2 x3 x3", "....!!"),
        ("x1 +2 x2 +3 x3", "....!"),
        ("x1 x2 +3 x4", "...."),
        ("x1 +1 x2 x3", "...!"),
        ("x r r x x", "....!"),
    ],
)
def test_streaks(calls, marks):
    """x is rejected, + accepted, r rejected but run in production; a digit is the turn."""
    retries = Retries(2)
    seen = [retries.observe("t", "tool", call[1:] or None, call[0] != "+", call[0] == "r") for call in calls.split()]
    assert "".join(".!"[mark] for mark in seen) == marks


def test_traces_and_tools_are_counted_apart():
    retries = Retries(1)
    calls = [("a", "x"), ("b", "x"), ("a", "y"), (None, "x"), (None, "x"), ("a", "x")]
    assert [retries.observe(trace, tool, None, True) for trace, tool in calls] == [False] * 5 + [True]


def test_a_live_streak_outlasts_stale_ones():
    retries = Retries(2)
    for n in range(MAX_STREAKS + 100):
        retries.observe(str(n), "tool", None, True)
        marked = retries.observe("live", "tool", None, True)
    assert (marked, len(retries.streaks)) == (True, MAX_STREAKS)
