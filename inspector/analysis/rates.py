"""The one test of whether a rate has risen, shared by spikes and baselines."""

from math import log


def rise(count: int, calls: int, past_count: int, past_calls: int) -> float:
    """The G statistic for `count` in `calls` against the past, or 0 unless the rate is higher.

    With no real change it is distributed as chi-squared with one degree of freedom.
    """
    if count * past_calls <= past_count * calls:
        return 0.0
    pooled = _log_likelihood(count + past_count, calls + past_calls)
    return 2 * (_log_likelihood(count, calls) + _log_likelihood(past_count, past_calls) - pooled)


def odds_grew(factor: float, count: int, calls: int, past_count: int, past_calls: int) -> bool:
    """Odds, unlike rates, can still double from 60%."""
    return count * (past_calls - past_count) >= factor * past_count * (calls - count)


def _log_likelihood(count: int, calls: int) -> float:
    return sum(part * log(part / calls) for part in (count, calls - count) if part)
