"""Put judged calls into a workspace: new ones at the end, and known ones brought up to date."""

from collections.abc import Collection
from functools import partial

from msgspec import structs

from inspector.analysis.chunks import Chunk, RetryMarker, chunk_of
from inspector.records import Call, Outcome
from inspector.validation.pipeline import Judge
from inspector.workspace.matching import Match, Matcher, earlier_attempts
from inspector.workspace.packing import CallRows, OutcomeRows
from inspector.workspace.store import Workspace
from inspector.workspace.writing import Writer

Packed = tuple[CallRows, OutcomeRows]


def pack(log: int, source: str, calls: list[Call], outcomes: list[Outcome]) -> Packed:
    return CallRows(calls, source), OutcomeRows([log] * len(calls), calls, outcomes)


class Appender:
    """Adds chunks, with retry marks that carry on from the calls that were there before it."""

    def __init__(self, workspace: Workspace, judge: Judge) -> None:
        self._connection = workspace.connection
        self._marker = RetryMarker(judge)
        self._stored = workspace.count()

    def append(self, writer: Writer, log: int, chunk: Chunk[Packed]) -> range:
        """Within a transaction. Returns the calls' numbers."""
        if self._stored:
            for attempt in earlier_attempts(self._connection, {*chunk.traces}, self._stored):
                self._marker.retries.observe(*attempt)
        calls, outcomes = chunk.product
        outcomes.replace(self._marker.exhausted(chunk))
        return writer.append(log, calls, outcomes)


class Merger:
    """Sorts out a log that is read again, when some of its calls may be stored already under `logs`."""

    def __init__(self, workspace: Workspace, writer: Writer, judge: Judge, logs: Collection[int]) -> None:
        self._workspace = workspace
        self._writer = writer
        self._judge = judge
        self._matcher = Matcher(workspace.connection, logs)

    def new_calls(self, log: int, source: str, calls: list[Call], outcomes: list[Outcome]) -> Chunk[Packed]:
        """Within a transaction: bring the stored ones up to date, and return the rest."""
        new_calls, new_outcomes = [], []
        for call, outcome, match in zip(calls, outcomes, self._matcher.matches(calls), strict=True):
            if match is None:
                new_calls.append(call)
                new_outcomes.append(outcome)
            elif match.changed:
                self._amend(match, call)
        return chunk_of(new_calls, new_outcomes, partial(pack, log, source))

    def _amend(self, match: Match, reread: Call) -> None:
        stored = self._workspace.get(match.n)
        said = {field: value for field, value in structs.asdict(reread).items() if value not in (None, ())}
        call = structs.replace(stored.call, **said | {"trace": stored.call.trace, "closing": reread.closing})
        outcome = self._judge.judge(call)
        was_exhausted = any(finding.rule == "retry.exhausted" for finding in stored.outcome.violations)
        if was_exhausted and outcome.violations and call.recorded != "ran":
            outcome = self._judge.exhausted(call, outcome)
        self._writer.amend(match.n, *pack(match.log, call.source or "", [call], [outcome]))
