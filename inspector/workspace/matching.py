"""Relate calls that are being imported to those that are stored already."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct

from inspector.records import Call
from inspector.text import to_json
from inspector.workspace.cells import from_cell, to_cell
from inspector.workspace.database import Connection, explained
from inspector.workspace.packing import CallRows
from inspector.workspace.selection import RUN

_IDENTITY = ("id", "time", "tool", "arguments")  # not the trace, whose name may have been made up from the file's
_LEARNED = ("result", "recorded", "model", "stop_reason", "context", "toolset", "closing")


class Match(Struct, frozen=True, gc=False):
    n: int
    log: int
    changed: bool  # the log now says more about it, such as its result


class Matcher:
    """Pairs calls with the stored calls of some logs, each at most once: two calls that are alike remain two.

    The pairing is kept in a temporary table, so memory does not grow with the logs.
    """

    def __init__(self, connection: Connection, logs: Collection[int]) -> None:
        self._sqlite = connection.sqlite
        self._begins_alike: bool | None = None
        with explained(connection.path), self._sqlite:
            self._sqlite.execute("begin")  # only temporary tables change, so no other writer waits
            self._list_stored(connection, logs)

    def _list_stored(self, connection: Connection, logs: Collection[int]) -> None:
        self._sqlite.execute(
            "create temp table if not exists unmatched (key, n, log, line, state, primary key (key, n)) without rowid"
        )
        self._sqlite.execute("delete from unmatched")
        stored = connection.each(
            f"""select n, log, line, {", ".join(_IDENTITY + _LEARNED)} from recordings
            where n in ({_numbers()})""",
            [to_json(list(logs))],
        )
        rows = ((_key(cells), n, log, line, _state(cells)) for n, log, line, *cells in stored)
        self._sqlite.executemany("insert into unmatched values (?, ?, ?, ?, ?)", rows)
        self._sqlite.execute("create temp table if not exists cut_off (id, line, n, primary key (id, line, n))")
        self._sqlite.execute("delete from cut_off")
        self._sqlite.execute(
            f"insert into cut_off select id, line, n from recordings where n in ({_numbers(cut_off=True)})",
            [to_json(list(logs))],
        )

    def matches(self, calls: list[Call]) -> Iterator[Match | None]:
        """Within a transaction: the stored call that each is, if any. One that has moved gets its new line."""
        columns, nulls = CallRows(calls, "").columns, [None] * len(calls)
        rows = zip(*(columns.get(name, nulls) for name in _IDENTITY + _LEARNED), strict=True)
        for call, cells in zip(calls, rows, strict=True):
            # With no id or time, a call that merely looks the same is the same only in a file that begins alike.
            anonymous = call.id is None and call.time is None
            match = None if anonymous and self._begins_alike is False else self._take(cells, call.line)
            match = match or self._completed(call)
            if self._begins_alike is None:
                self._begins_alike = match is not None
            yield match

    def _take(self, cells: Any, line: int | None) -> Match | None:
        key = _key(cells)
        found = self._sqlite.execute(
            "select n, log, line, state from unmatched where key = ? order by n limit 1", [key]
        )
        for n, log, stored_line, state in found.fetchall():
            self._sqlite.execute("delete from unmatched where key = ? and n = ?", (key, n))
            if line != stored_line:
                self._sqlite.execute("update recordings set line = ? where n = ?", (line, n))
            return Match(n, log, state != _state(cells))
        return None

    def _completed(self, call: Call) -> Match | None:
        """The stored call that was this one while its reply was still streaming."""
        sql = """select c.rowid, c.n, r.log, r.arguments from cut_off c join recordings r using (n)
            where c.id = ? and c.line is ? and r.tool = ? and r.time is ?"""
        alike = self._sqlite.execute(sql, (to_cell(call.id), call.line, to_cell(call.tool), call.time))
        for row, n, log, beginning in alike.fetchall():
            if call.arguments != (text := from_cell(beginning)) and (call.arguments or "").startswith(text):
                self._sqlite.execute("delete from cut_off where rowid = ?", [row])
                return Match(n, log, True)
        return None


def _numbers(*, cut_off: bool = False) -> str:
    """A query for the calls of the logs in a JSON array; with `cut_off`, those whose arguments do not parse."""
    return f"""select n from outcomes where kind in (select id from kinds where run = {RUN}
        and log in (select value from json_each(?)) {"and rule = 'json.syntax'" if cut_off else ""})"""


def _key(cells: Any) -> int:
    return hash(tuple(cells[: len(_IDENTITY)]))


def _state(cells: Any) -> int:
    return hash(tuple(cells[len(_IDENTITY) :]))


def earlier_attempts(
    connection: Connection, traces: Collection[str | None], stored: int
) -> Iterator[tuple[str, str, str | None, bool, bool]]:
    """The trace, tool, turn, and whether rejected and ran, of the calls in those traces that end by call `stored`."""
    sql = f"""select r.trace, r.tool, r.turn, k.verdict = 'rejected', r.recorded is 'ran'
        from json_each(?) j
        cross join trace_ranges t on t.trace in (j.value, cast(j.value as blob))
            and not exists (select 1 from trace_ranges where trace = t.trace and first > ?)
        cross join recordings r on r.n between t.first and t.last and r.trace = t.trace
        cross join outcomes o on o.run = {RUN} and o.n = r.n
        cross join kinds k on k.id = o.kind
        order by r.n"""
    for trace, tool, turn, rejected, ran in connection.each(sql, [to_json(list(traces)), stored]):
        yield from_cell(trace), from_cell(tool), from_cell(turn), bool(rejected), bool(ran)
