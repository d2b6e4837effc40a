"""Carry judged calls from workers to a report, sending back as little as the report can do with."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from typing import Any, TextIO

from inspector.analysis.chunks import Chunk, Maker, Marked
from inspector.analysis.tally import Tally
from inspector.cli.reporting import Style
from inspector.records import Call, Judged, Outcome
from inspector.reports.jsonl import numbered, unnumbered
from inspector.reports.report import Report
from inspector.validation.pipeline import ACCEPTED


def _calls(keep_clean: bool, calls: list[Call], outcomes: list[Outcome]) -> tuple[Marked, Counter[str]]:
    """The calls that are kept, and the tools of the others."""
    kept = {index: (calls[index], each) for index, each in enumerate(outcomes) if keep_clean or each is not ACCEPTED}
    return kept, Counter([call.tool for call in calls]) - Counter([call.tool for call, _ in kept.values()])


def _lines(only: Collection[str], calls: list[Call], outcomes: list[Outcome]) -> tuple[dict[int, bytes], Tally]:
    kept, clean = _calls(False, calls, outcomes)
    tally = Tally()
    tally.add_accepted(clean)
    for call, outcome in kept.values():
        tally.add(call.tool, outcome)
    listed = enumerate(zip(calls, outcomes, strict=True)) if not only or "accepted" in only else kept.items()
    return {index: unnumbered(*pair) for index, pair in listed if not only or pair[1].verdict in only}, tally


class CallFeed:
    """Any report, from whole calls. `make` runs in the workers, and `add` takes its chunks in order."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._first = 1
        self.make: Maker[Any] = partial(_calls, report.needs_clean_calls)

    def add(self, chunk: Chunk[tuple[Marked, Counter[str]]], exhausted: Marked) -> None:
        kept, clean = chunk.product
        self._report.tally.add_accepted(clean)
        for index, (call, outcome) in (kept | exhausted).items():
            self._report.add(Judged(self._first + index, call, outcome))
        self._first += len(chunk.tools)


class LineFeed:
    """JSON Lines, which the workers render."""

    def __init__(self, report: Report, stream: TextIO, only: Collection[str]) -> None:
        self._tally = report.tally
        self._stream = stream
        self._first = 1
        self.make: Maker[Any] = partial(_lines, only)

    def add(self, chunk: Chunk[tuple[dict[int, bytes], Tally]], exhausted: Marked) -> None:
        lines, tally = chunk.product
        self._tally.update(tally)
        for index, (call, outcome) in exhausted.items():
            mark = outcome.violations[-1]
            self._tally.rules[mark.rule] += 1
            self._tally.faults[call.tool, mark.rule, mark.pointer] += 1
            if index in lines:
                lines[index] = unnumbered(call, outcome)
        self._stream.write(b"".join([numbered(self._first + index, line) for index, line in lines.items()]).decode())
        self._first += len(chunk.tools)


def feed_for(report: Report, stream: TextIO, style: Style) -> CallFeed | LineFeed:
    return (
        LineFeed(report, stream, style.only) if style.format == "jsonl" and style.redact is None else CallFeed(report)
    )
