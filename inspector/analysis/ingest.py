"""Store logs in a workspace and judge them. An import may stop anywhere; run again, it adds what is missing."""

import os
from collections.abc import Container, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import structs

from inspector.analysis.bulk import LogJudge, Piece, size_of
from inspector.analysis.chunks import Chunk, RetryMarker, chunk_of, judge_chunk, keep_all
from inspector.analysis.planning import Planner, Reading, Step
from inspector.analysis.progress import Finished, Progress, Watcher, unwatched
from inspector.analysis.replay import rejudge
from inspector.analysis.workers import Spread
from inspector.importers.reading import ReadOptions, find_logs
from inspector.records import Call, Outcome, Problem
from inspector.validation.pipeline import Judge
from inspector.validation.setup import Setup
from inspector.workspace.bookmarks import Bookmarks
from inspector.workspace.database import Busy, belongs_to
from inspector.workspace.matching import Matcher, earlier_attempts
from inspector.workspace.packing import CallRows, OutcomeRows
from inspector.workspace.store import Workspace
from inspector.workspace.writing import Writer

Packed = tuple[CallRows, OutcomeRows]


def _pack(log: int, source: str, calls: list[Call], outcomes: list[Outcome]) -> Packed:
    return CallRows(calls, source), OutcomeRows([log] * len(calls), calls, outcomes)


class Appender:
    """Adds chunks to a workspace, with retry marks that carry on from the calls already there."""

    def __init__(self, workspace: Workspace, judge: Judge) -> None:
        self._workspace = workspace
        self._marker = RetryMarker(judge)
        self._stored = workspace.count()

    def append(self, writer: Writer, log: int, chunk: Chunk[Packed]) -> range:
        if self._stored:
            for attempt in earlier_attempts(self._workspace.connection, {*chunk.traces}, self._stored):
                self._marker.retries.observe(*attempt)
        calls, outcomes = chunk.product
        outcomes.replace(self._marker.exhausted(chunk))
        return writer.append(log, calls, outcomes)


class Importer:
    """If the workspace was judged by another setup, its calls are first judged again by this one."""

    def __init__(
        self,
        workspace: Workspace,
        setup: Setup,
        options: ReadOptions,
        spread: Spread | None = None,
        watch: Watcher = unwatched,
        *,
        growing: bool = False,
    ) -> None:
        self._workspace = workspace
        self.setup = setup
        self._options = options
        self._spread = spread or Spread()
        self._watch = watch
        self._growing = growing
        self._reader = LogJudge(setup, options, self._spread)
        self._revision: int | None = None
        self._bookmarks: Bookmarks

    def run(self, paths: Sequence[str], unchanged: Container[str] = (), *, keep_verdicts: bool = False) -> Finished:
        """Import files and folders, apart from the files that are `unchanged`.

        With `keep_verdicts`, a workspace that has meanwhile been replayed by another setup raises `Busy`.
        """
        own = partial(belongs_to, self._workspace.path)
        found = find_logs(paths, self._options, leave=lambda file: file in unchanged or own(file))
        missing = {log for log in found.logs if log != "-" and not os.path.lexists(log)}
        with Writer.of(self._workspace.connection) as writer:
            if not keep_verdicts:
                self._adopt_setup(writer)
            elif self._workspace.setup() != self.setup:
                raise Busy(f"{self._workspace.path} has just been replayed by another policy")
            # What was learned in the last run holds if nobody has written since, and all went as planned.
            if self._revision != self._workspace.revision() or not self._bookmarks.all_saved:
                self._start_afresh()
            self._revision, self._finished = None, Finished(skipped=found.skipped)
            # A mistyped name is reported, but is nothing for the workspace to remember.
            self._finished.problems += [Problem(log, None, "no such file") for log in found.logs if log in missing]
            self._import(writer, [log for log in dict.fromkeys(found.logs) if log not in missing])
            self._revision = self._workspace.revision()
        return structs.replace(self._finished, problems=list(dict.fromkeys(self._finished.problems)))

    def _start_afresh(self) -> None:
        self._bookmarks = Bookmarks(self._workspace.connection)
        self._planner = Planner(self._bookmarks, self._options, growing=self._growing)
        self._appender = Appender(self._workspace, self._reader.judge)

    def _adopt_setup(self, writer: Writer) -> None:
        stored = self._workspace.setup()
        alike = stored and structs.replace(stored, policy_name=self.setup.policy_name) == self.setup
        # The code behind a name may have changed since the stored calls were judged by it.
        if not alike or self.setup.models:
            rejudge(self._workspace, writer, self.setup, self._spread.jobs, self._watch)
        elif stored != self.setup:
            writer.rename_policy(self.setup)

    def _import(self, writer: Writer, logs: Sequence[str]) -> None:
        self._done, self._total = 0, sum(map(size_of, logs))
        reading = None
        for piece, chunk, last in self._reader.chunks(self._pieces(writer, logs), logs, self._report):
            step: Step = piece.note
            if step.reading is not reading:
                self._end(writer, reading)
                self._begin(writer, reading := step.reading)
            if step.part or step.whole:
                step.confirm()
                with writer.transaction():
                    self._store(writer, step.reading, chunk)
                    if last and step.bookmark and self._calls:
                        self._bookmarks.save(step.bookmark, self._calls)
            if last:
                self._report(step.part.end if step.part else step.reading.size)
        self._end(writer, reading)

    def _pieces(self, writer: Writer, logs: Sequence[str]) -> Iterator[Piece[Any]]:
        for path in logs:
            for step in self._planner.steps(writer, path):
                make: Any = keep_all if step.reading.overlaps else partial(_pack, step.reading.log, path)
                yield Piece(path, make, step.part, step, empty=not (step.part or step.whole))

    def _report(self, done: int) -> None:
        self._watch(Progress("importing", min(self._done + done, self._total), self._total, self._finished.added))

    def _begin(self, writer: Writer, reading: Reading) -> None:
        if any((each.line or 1) >= reading.from_line for each in writer.problems_of(reading.log)):
            with writer.transaction():
                writer.forget_problems(reading.log, reading.from_line)
        self._calls = self._bookmarks.calls_before(reading.resumed) if reading.resumed else 0
        self._finished.known += self._calls
        self._matcher: Matcher | None = None

    def _end(self, writer: Writer, reading: Reading | None) -> None:
        if reading:
            self._done += reading.size
            logs = dict.fromkeys([reading.resumed.log if reading.resumed else reading.log, reading.log])
            problems = [problem for log in logs for problem in writer.problems_of(log)]
            self._finished.problems += problems
            if not problems and not self._calls:
                self._finished.empty.append(reading.path)

    def _store(self, writer: Writer, reading: Reading, chunk: Chunk[Any]) -> None:
        unfinished = reading.unfinished_line
        writer.add_problems(reading.log, (each for each in chunk.problems if not unfinished or each.line != unfinished))
        self._calls += len(chunk.tools)
        if reading.overlaps:
            chunk = self._new_calls(writer, reading, *chunk.product)
        self._finished.added += len(self._appender.append(writer, reading.log, chunk))

    def _new_calls(self, writer: Writer, reading: Reading, calls: list[Call], outcomes: list[Outcome]) -> Chunk[Packed]:
        """Leave out the calls that are stored already, after bringing those up to date."""
        self._matcher = self._matcher or Matcher(self._workspace.connection, reading.overlaps)
        new_calls, new_outcomes = [], []
        for call, outcome, match in zip(calls, outcomes, self._matcher.matches(calls), strict=True):
            if match is None:
                new_calls.append(call)
                new_outcomes.append(outcome)
            elif match.changed:
                self._amend(writer, match.n, match.log, call)
        self._finished.known += len(calls) - len(new_calls)
        return chunk_of(new_calls, new_outcomes, partial(_pack, reading.log, reading.path))

    def _amend(self, writer: Writer, n: int, log: int, call: Call) -> None:
        stored, judge = self._workspace.get(n), self._reader.judge
        said = {field: value for field, value in structs.asdict(call).items() if value not in (None, ())}
        call = structs.replace(stored.call, **said | {"trace": stored.call.trace, "closing": call.closing})
        outcome = judge.judge(call)
        was_exhausted = any(finding.rule == "retry.exhausted" for finding in stored.outcome.violations)
        if was_exhausted and outcome.violations and call.recorded != "ran":
            outcome = judge.exhausted(call, outcome)
        writer.amend(n, *_pack(log, call.source or "", [call], [outcome]))


def add_calls(workspace: Workspace, calls: Sequence[Call], name: str, setup: Setup | None = None) -> list[int]:
    """Store calls that come from no file, as a log called `name`. Returns their numbers.

    They are judged by the workspace's own setup. If that has models, they are loaded only if `setup` names them too.
    """
    with Writer.of(workspace.connection) as writer:
        stored = workspace.setup()
        wanted = stored or setup or Setup()
        if wanted.models != (setup and setup.models):
            wanted = structs.replace(wanted, models=setup.models if setup else None)
        if wanted != stored:
            rejudge(workspace, writer, wanted, None, unwatched)
        judge, log = wanted.compile(), writer.log_at(name)
        chunk = judge_chunk(judge, calls, partial(_pack, log, name))
        with writer.transaction():
            return list(Appender(workspace, judge).append(writer, log, chunk))
