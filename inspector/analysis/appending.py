"""Put judged calls into a workspace: new ones at the end, and known ones brought up to date."""

from collections.abc import Collection
from functools import partial

from msgspec import structs

from inspector.analysis.chunks import Chunk, RetryMarker, chunk_of
from inspector.records import Call, Outcome
from inspector.validation.pipeline import Judge
from inspector.validation.retries import Retries
from inspector.workspace.matching import Attempt, Match, Matcher, attempts
from inspector.workspace.packing import CallRows, OutcomeRows
from inspector.workspace.store import Workspace
from inspector.workspace.writing import Writer

Packed = tuple[CallRows, OutcomeRows]


def pack(log: int, source: str, calls: list[Call], outcomes: list[Outcome]) -> Packed:
    return CallRows(calls, source), OutcomeRows([log] * len(calls), calls, outcomes)


def _exhausts(retries: Retries, attempt: Attempt) -> bool:
    return retries.observe(attempt.trace, attempt.tool, attempt.turn, attempt.rejected, attempt.ran)


class Appender:
    """Adds chunks, with retry marks that carry on from the calls that were there before it."""

    def __init__(self, workspace: Workspace, judge: Judge) -> None:
        self._workspace = workspace
        self.judge = judge
        self.restart()

    def restart(self) -> None:
        """Forget the streaks counted so far, and take them from the stored calls when next needed."""
        self._marker = RetryMarker(self.judge)
        self._stored = self._workspace.count()

    def append(self, writer: Writer, log: int, chunk: Chunk[Packed]) -> range:
        """Within a transaction. Returns the calls' numbers."""
        if self._stored:
            for attempt in attempts(self._workspace.connection, {*chunk.traces}, self._stored):
                _exhausts(self._marker.retries, attempt)
        calls, outcomes = chunk.product
        outcomes.replace(self._marker.exhausted(chunk))
        return writer.append(log, calls, outcomes)


class Merger:
    """Sorts out a log that is read again, when some of its calls may be stored already under `logs`."""

    def __init__(self, workspace: Workspace, writer: Writer, appender: Appender, logs: Collection[int]) -> None:
        self._workspace = workspace
        self._writer = writer
        self._appender = appender
        self._judge = appender.judge
        self._matcher = Matcher(workspace.connection, logs)

    def new_calls(self, log: int, source: str, calls: list[Call], outcomes: list[Outcome]) -> Chunk[Packed]:
        """Within a transaction: bring the stored ones up to date, and return the rest."""
        new_calls, new_outcomes = [], []
        unsettled: set[str | None] = set()
        for call, outcome, match in zip(calls, outcomes, self._matcher.matches(calls), strict=True):
            if match is None:
                new_calls.append(call)
                new_outcomes.append(outcome)
            elif match.changed:
                unsettled |= self._amend(match, call)
        if unsettled:
            self._mark_again(unsettled)
        return chunk_of(new_calls, new_outcomes, partial(pack, log, source))

    def _amend(self, match: Match, reread: Call) -> set[str | None]:
        """Returns the traces whose retry marks may now be wrong."""
        stored = self._workspace.get(match.n)
        said = {field: value for field, value in structs.asdict(reread).items() if value not in (None, ())}
        call = structs.replace(stored.call, **said | {"closing": reread.closing})
        outcome = self._judge.judge(call)
        self._save(match.n, match.log, call, outcome)
        moved = (call.trace, call.turn) != (stored.call.trace, stored.call.turn)
        return {call.trace, stored.call.trace} if moved or outcome.violations or stored.outcome.violations else set()

    def _mark_again(self, traces: Collection[str | None]) -> None:
        retries = Retries(self._judge.policy.limits.retries)
        stored = attempts(self._workspace.connection, traces, self._workspace.count())
        for attempt in [each for each in stored if _exhausts(retries, each) != each.exhausted]:
            call = self._workspace.get(attempt.n).call
            outcome = self._judge.judge(call)
            marked = outcome if attempt.exhausted else self._judge.exhausted(call, outcome)
            self._save(attempt.n, attempt.log, call, marked)
        self._appender.restart()

    def _save(self, n: int, log: int, call: Call, outcome: Outcome) -> None:
        self._writer.amend(n, *pack(log, call.source or "", [call], [outcome]))
