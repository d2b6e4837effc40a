"""The unit of bulk work: some consecutive calls, judged wherever they were read, then marked for retries in order."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct

from inspector.records import Call, Outcome, Problem
from inspector.validation.pipeline import Judge
from inspector.validation.retries import Retries
from inspector.validation.setup import Setup

P = TypeVar("P")

Maker = Callable[[list[Call], list[Outcome]], P]
"""Makes of judged calls whatever the caller needs back. Whole calls are slow to send, so that should be little."""

Marked = dict[int, tuple[Call, Outcome]]
"""Calls with their outcomes, by position in a chunk."""

_BATCH_CALLS = 2000
_BATCH_CHARS = 4_000_000


class Chunk(Struct, Generic[P]):
    product: P
    problems: list[Problem]
    # The rest is what marking retries needs.
    tools: list[str]
    traces: list[str | None]
    turns: list[str | None]
    rejected: dict[int, Call]


class Compiled:
    """A setup that is compiled once in each process that it reaches."""

    def __init__(self, setup: Setup) -> None:
        self._pickled = pickle.dumps(setup)

    @property
    def judge(self) -> Judge:
        return _compile(self._pickled)


@lru_cache(2)
def _compile(pickled: bytes) -> Judge:
    setup: Setup = pickle.loads(pickled)
    return setup.compile()


def judge_chunk(judge: Judge, items: Iterable[Call | Problem], make: Maker[P]) -> Chunk[P]:
    items = list(items)
    calls = [item for item in items if type(item) is Call]
    problems = [item for item in items if type(item) is Problem] if len(calls) < len(items) else []
    return chunk_of(calls, judge.judge_all(calls), make, problems)


def chunk_of(calls: list[Call], outcomes: list[Outcome], make: Maker[P], problems: Iterable[Problem] = ()) -> Chunk[P]:
    return Chunk(
        make(calls, outcomes),
        list(problems),
        tools=[call.tool for call in calls],
        traces=[call.trace for call in calls],
        turns=[call.turn for call in calls],
        rejected={index: calls[index] for index, outcome in enumerate(outcomes) if outcome.violations},
    )


def keep_all(calls: list[Call], outcomes: list[Outcome]) -> tuple[list[Call], list[Outcome]]:
    return calls, outcomes


def batches(items: Iterable[Call | Problem]) -> Iterator[list[Call | Problem]]:
    """Cut a stream into lists that are small both in calls and in text."""
    batch: list[Call | Problem] = []
    chars = 0
    for item in items:
        batch.append(item)
        if type(item) is Call:
            chars += len(item.arguments or "") + len(item.result or "") + sum(len(said.text) for said in item.messages)
        if len(batch) >= _BATCH_CALLS or chars >= _BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch


class RetryMarker:
    """The ordered pass. Give it every chunk in log order, and the marks do not depend on how the log was cut."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self.retries = Retries(judge.policy.limits.retries)

    def exhausted(self, chunk: Chunk[P]) -> Marked:
        """The calls whose outcome gains `retry.exhausted`, with that outcome."""
        marked = {}
        observe, streaks, rejected = self.retries.observe, self.retries.streaks, chunk.rejected
        for index, key in enumerate(zip(chunk.traces, chunk.tools, strict=True)):
            if index in rejected:
                call = rejected[index]
                if observe(call.trace, call.tool, call.turn, True, call.recorded == "ran"):
                    # So few are marked that judging these twice is cheaper than sending every outcome here.
                    marked[index] = call, self._judge.exhausted(call, self._judge.judge(call))
            elif key in streaks:
                observe(*key, chunk.turns[index], False)
        return marked
