"""This program's own log: a call a record."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, get_args

import msgspec
from msgspec import Raw, Struct

from inspector.definitions import read_tools
from inspector.importers.format import CERTAIN, Format
from inspector.importers.jsontext import loads
from inspector.importers.record import Record
from inspector.importers.times import parse_time
from inspector.importers.values import Json, as_dict, as_name, dicts, text_of
from inspector.records import Call, Message, Problem, Recorded, Tool, Toolset
from inspector.text import cut, to_json

_OUTCOMES: dict[str, Recorded] = {
    **{word: word for word in get_args(Recorded)},
    **dict.fromkeys(("ok", "success", "succeeded", "completed"), "ran"),
    **dict.fromkeys(("error", "failure", "exception", "timeout"), "failed"),
    **dict.fromkeys(("rejected", "invalid", "denied", "blocked"), "refused"),
}
_LOGGER_KEYS = ("level", "levelname", "severity", "event", "msg")


class _Line(Struct, gc=False):
    """A line in which every field has its usual type."""

    tool: str
    arguments: Raw
    id: str | None = None
    trace: str | None = None
    turn: str | None = None
    time: str | float | None = None
    model: str | None = None
    context: dict[str, Any] | None = None
    result: str | None = None
    recorded: Recorded | None = None
    stop_reason: str | None = None
    definition: Raw = Raw()
    tools: Raw = Raw()
    free_text: bool = False
    messages: tuple[Message, ...] = ()
    closing: tuple[Message, ...] = ()


_decode_line = msgspec.json.Decoder(_Line).decode
_decode_text = msgspec.json.Decoder(str | None).decode
_QUOTE_OR_NULL = b'"n'


def read_line(text: str, source: str, number: int) -> Call | None:
    """The fast way to read a usual line. It gives what `read_call` would, and leaves any other line to that."""
    try:
        line = _decode_line(text)
        raw = bytes(line.arguments)
        arguments = _decode_text(raw) if raw[0] in _QUOTE_OR_NULL else raw.decode()
        toolset = (
            _raw_toolset(line.tool, bytes(line.definition), bytes(line.tools))
            if line.definition or line.tools
            else None
        )
    except (ValueError, RecursionError):
        return None
    time = line.time
    if time and (time := parse_time(time)) is None:
        return None
    return Call(
        line.tool,
        arguments,
        line.id or None,
        line.trace or None,
        line.turn or None,
        time or None,
        line.model or None,
        line.context or None,
        line.result,
        line.recorded,
        line.stop_reason or None,
        toolset,
        line.free_text,
        line.messages,
        line.closing,
        source,
        number,
    )


@lru_cache(maxsize=1024)
def _raw_toolset(tool: str, definition: bytes | str, tools: bytes | str) -> Toolset | None:
    """`definition` is the called tool's schema, and `tools` is everything on offer."""
    schema, listing = (
        loads(text if isinstance(text, str) else text.decode()) if text else None for text in (definition, tools)
    )
    offered = {each.name: each for each in read_tools(listing)}
    complete = isinstance(listing, list)
    if schema is not None and (tool in offered or not complete):
        whole = isinstance(schema, dict) and isinstance(
            schema.get("name") or as_dict(schema.get("function")).get("name"), str
        )
        described = next(read_tools(schema), None) if whole else None
        offered[tool] = (
            Tool(tool, described.schema, described.description) if described else Tool(tool, to_json(schema))
        )
    return Toolset.of(offered.values(), complete=complete) if offered or complete else None


def read_call(fields: Json, record: Record, position: str = "") -> Iterator[Call | Problem]:
    """A call from the native fields, which may all be text, as in CSV. A field that makes no sense is reported."""
    tool = fields.get("tool")
    if not isinstance(tool, str):
        yield record.problem('it has no "tool"' if tool is None else f'"tool" is not text: {cut(to_json(tool), 60)}')
        return
    if "arguments" not in fields:
        yield record.problem('it has no "arguments"')
        return
    call = record.call(tool, fields["arguments"], fields.get("id"), position, context=_context(fields, record))
    call.trace, call.turn = as_name(fields.get("trace")), as_name(fields.get("turn"))
    call.model, call.stop_reason = as_name(fields.get("model")), as_name(fields.get("stop_reason"))
    call.result = None if fields.get("result") is None else text_of(fields["result"])
    call.free_text = fields.get("free_text") is True
    call.messages, call.closing = (_messages(record.decoded(fields.get(key))) for key in ("messages", "closing"))
    definition, tools = (record.decoded(fields.get(key)) for key in ("definition", "tools"))
    if definition not in (None, "") or tools not in (None, ""):
        call.toolset = _raw_toolset(tool, "" if definition == "" else to_json(definition), to_json(tools))
    if time := fields.get("time"):
        call.time = parse_time(time)
        if call.time is None:
            yield record.problem(f"the time {cut(to_json(time), 60)} is unclear; write it as 2026-03-01T09:00:00Z")
    if recorded := fields.get("recorded"):
        call.recorded = _OUTCOMES.get(str(recorded).strip().lower())
        if call.recorded is None:
            yield record.problem(f'"recorded" is {cut(to_json(recorded), 60)}, not ran, failed or refused')
    yield call


def _context(fields: Json, record: Record) -> Json | None:
    columns = {key[8:]: value for key, value in fields.items() if key.startswith("context.") and value != ""}
    return as_dict(record.decoded(fields.get("context"))) | columns or None


def _messages(listed: object) -> tuple[Message, ...]:
    return tuple(
        Message(str(message.get("role", "user")), text_of(message.get("text", message.get("content"))))
        for message in dicts(listed)
    )


def _score(record: Record) -> int:
    return CERTAIN + 5 if isinstance(record.value.get("tool"), str) and "arguments" in record.value else 0


class _Reader:
    def feed(self, record: Record) -> Iterator[Call | Problem]:
        keys = record.value.keys()
        is_other_event = keys.isdisjoint(("tool", "arguments")) and (record.time or not keys.isdisjoint(_LOGGER_KEYS))
        return iter(()) if is_other_event else read_call(record.value, record)

    def finish(self) -> tuple[()]:
        return ()


FORMAT = Format("native", "This program's own log: a call a record, with tool and arguments", _score, _Reader)
