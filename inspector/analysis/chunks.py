"""The unit of bulk work: some consecutive calls, judged wherever they were read, then marked for retries in order."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct

from inspector.records import Call, Outcome, Problem
from inspector.validation.pipeline import Judge
from inspector.validation.retries import Retries
from inspector.validation.setup import Setup

P = TypeVar("P")
T = TypeVar("T")

Maker = Callable[[list[Call], list[Outcome]], P]
"""Makes of judged calls whatever the caller needs back. Whole calls are slow to send, so that should be little."""

Marked = dict[int, tuple[Call, Outcome]]
"""Calls with their outcomes, by position in a chunk."""

_BATCH_CALLS = 2000
_BATCH_CHARS = 4_000_000


class Chunk(Struct, Generic[P]):
    product: P
    problems: list[Problem]
    made_from: Sequence[int]  # the positions of the calls that `make` was given
    left_out: Counter[str]  # the others, which are clean, by tool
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
    calls, problems = _apart(items)
    return chunk_of(calls, judge.judge_all(calls), make, problems)


def sift_chunk(judge: Judge, blocks: Iterable[Iterable[Call | Problem]], make: Maker[P]) -> Chunk[P]:
    """As `judge_chunk` and sooner, for a `make` that needs only the calls with findings."""
    problems: list[Problem] = []
    tools: list[str] = []
    traces: list[str | None] = []
    turns: list[str | None] = []

    def noted(items: Iterable[Call | Problem]) -> list[Call]:
        calls, unreadable = _apart(items)
        problems.extend(unreadable)
        tools.extend(_shared([call.tool for call in calls]))
        traces.extend(_shared([call.trace for call in calls]))
        turns.extend([call.turn for call in calls])
        return calls

    found = judge.sift(map(noted, blocks))
    kept = [call for _, call, _ in found]
    return Chunk(
        make(kept, [outcome for _, _, outcome in found]),
        problems,
        made_from=[index for index, _, _ in found],
        left_out=Counter(tools) - Counter([call.tool for call in kept]),
        tools=tools,
        traces=traces,
        turns=turns,
        rejected={index: call for index, call, outcome in found if outcome.violations},
    )


def chunk_of(calls: list[Call], outcomes: list[Outcome], make: Maker[P], problems: Iterable[Problem] = ()) -> Chunk[P]:
    return Chunk(
        make(calls, outcomes),
        list(problems),
        made_from=range(len(calls)),
        left_out=Counter(),
        tools=_shared([call.tool for call in calls]),
        traces=_shared([call.trace for call in calls]),
        turns=[call.turn for call in calls],
        rejected={index: calls[index] for index, outcome in enumerate(outcomes) if outcome.violations},
    )


def _apart(items: Iterable[Call | Problem]) -> tuple[list[Call], list[Problem]]:
    items = list(items)
    calls = [item for item in items if type(item) is Call]
    return calls, [item for item in items if type(item) is Problem] if len(calls) < len(items) else []


def _shared(names: list[T]) -> list[T]:
    """Equal names as one object, which is sent and hashed once."""
    first: dict[T, T] = {}
    return list(map(first.setdefault, names, names))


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
