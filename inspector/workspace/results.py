"""What a workspace answers with: plain data."""

from typing import Any

from msgspec import Struct

from inspector.records import Recorded, Verdict
from inspector.workspace.kinds import Kind


class Row(Struct, frozen=True, gc=False):
    """A call as a table shows it. `rule` and `problem` are those of its first finding, or empty."""

    n: int
    time: float | None
    tool: str
    verdict: Verdict
    rule: str
    more: int  # how many further violations it has, or warnings if it has none
    problem: str
    recorded: Recorded | None
    trace: str | None
    model: str | None
    arguments: str  # their first 200 characters
    edited: bool


class Edit(Struct, frozen=True):
    """A person's version of a call, kept apart from the recording."""

    tool: str
    arguments: str | None
    context: dict[str, Any] | None = None


class Log(Struct, frozen=True):
    name: str
    path: str
    calls: int


class Count(Struct, frozen=True, gc=False):
    """How many calls of one kind there are, in the period from `start` if periods were asked for."""

    kind: Kind
    calls: int
    start: float | None
    first_seen: float | None
    last_seen: float | None
    first_call: int


class Facets(Struct, frozen=True):
    """Calls counted by each field's values, commonest first."""

    calls: int
    verdict: dict[str, int]
    rule: dict[str, int]
    tool: dict[str, int]
    model: dict[str, int]
    log: dict[str, int]
    rejected_but_ran: int
    accepted_but_failed: int


class Group(Struct, frozen=True):
    """Every call with the same fault. `problem` is the first call's message, and `filter` selects them all."""

    tool: str
    rule: str
    argument: str
    calls: int
    first_seen: float | None
    last_seen: float | None
    first_call: int
    problem: str
    filter: str


class Bucket(Struct, frozen=True):
    """One bar of the timeline, from `start` up to but not including `end`. `filter` selects its period."""

    start: float
    end: float
    rejected: int
    filter: str
