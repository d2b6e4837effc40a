"""Carry judged calls from workers to a report, sending back as little as the report can do with."""

from collections.abc import Collection
from functools import partial
from typing import Any, TextIO

from inspector.analysis.chunks import Chunk, Maker, Marked, keep_all
from inspector.analysis.tally import Tally
from inspector.cli.reporting import Style
from inspector.records import Call, Judged, Outcome
from inspector.reports.jsonl import numbered, unnumbered
from inspector.reports.report import Report


def _lines(only: Collection[str], calls: list[Call], outcomes: list[Outcome]) -> tuple[list[bytes], Tally]:
    """Each call's line, empty if it is not to be listed."""
    tally, pairs = Tally(), list(zip(calls, outcomes, strict=True))
    tally.add_all([(call.tool, outcome) for call, outcome in pairs])
    return [unnumbered(*pair) if not only or pair[1].verdict in only else b"" for pair in pairs], tally


class CallFeed:
    """Any report, from whole calls. `make` runs in the workers, and `add` takes its chunks in order."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._first = 1
        self.make: Maker[Any] = keep_all

    def add(self, chunk: Chunk[tuple[list[Call], list[Outcome]]], exhausted: Marked) -> None:
        self._report.tally.add_accepted(chunk.left_out)
        for index, call, outcome in zip(chunk.made_from, *chunk.product, strict=True):
            self._report.add(Judged(self._first + index, *exhausted.get(index, (call, outcome))))
        self._first += len(chunk.tools)


class LineFeed:
    """JSON Lines, which the workers render."""

    def __init__(self, report: Report, stream: TextIO, only: Collection[str]) -> None:
        self._tally = report.tally
        self._stream = stream
        self._first = 1
        self.make: Maker[Any] = partial(_lines, only)

    def add(self, chunk: Chunk[tuple[list[bytes], Tally]], exhausted: Marked) -> None:
        rendered, tally = chunk.product
        lines = dict(zip(chunk.made_from, rendered, strict=True))
        self._tally.add_accepted(chunk.left_out)
        self._tally.update(tally)
        for index, (call, outcome) in exhausted.items():
            mark = outcome.violations[-1]
            self._tally.rules[mark.rule] += 1
            self._tally.faults[call.tool, mark.rule, mark.pointer] += 1
            if lines[index]:
                lines[index] = unnumbered(call, outcome)
        listed = [numbered(self._first + index, line) for index, line in lines.items() if line]
        self._stream.write("".join(map(bytes.decode, listed)))
        self._first += len(chunk.tools)


def feed_for(report: Report, stream: TextIO, style: Style) -> CallFeed | LineFeed:
    return (
        LineFeed(report, stream, style.only) if style.format == "jsonl" and style.redact is None else CallFeed(report)
    )
