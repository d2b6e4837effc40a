"""Times as the table and the timeline show them: in UTC, like the filter, and no longer than they need be."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = 86400
_EARLIEST, _LATEST = -62135596800, 253402300799  # the years 1 to 9999


def clock(time: float | None, *, day: bool = True, year: bool = False, seconds: bool = True) -> str:
    if time is None or not _EARLIEST <= time <= _LATEST:
        return "–"
    moment = _EPOCH + timedelta(seconds=time)
    date = [str(moment.day), f"{moment:%b}"] * day + [str(moment.year)] * year
    return " ".join([*date, f"{moment:%H:%M:%S}" if seconds else f"{moment:%H:%M}"])


def brief(time: float | None, among: tuple[float, float] | None, *, seconds: bool = True) -> str:
    """Only as much of `time` as tells it from the others, which run from `among[0]` to `among[1]`."""
    if among is None or among[0] // _DAY == among[1] // _DAY:
        return clock(time, day=False)
    if among[1] - among[0] > 300 * _DAY:
        return clock(time, year=True).rsplit(" ", 1)[0]
    return clock(time, seconds=seconds)
