"""Times as the table and the timeline show them: in UTC, like the filter, and no longer than they need be."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST, _LATEST = -62135596800, 253402300799  # the years 1 to 9999


def clock(time: float | None, *, day: bool = True, year: bool = False, seconds: bool = True) -> str:
    if time is None or not _EARLIEST <= time <= _LATEST:
        return "–"
    moment = _EPOCH + timedelta(seconds=time)
    date = [str(moment.day), f"{moment:%b}"] * day + [str(moment.year)] * year
    return " ".join([*date, f"{moment:%H:%M:%S}" if seconds else f"{moment:%H:%M}"])


def spans_days(times: tuple[float, float] | None) -> bool:
    return times is not None and times[0] // 86400 != times[1] // 86400
