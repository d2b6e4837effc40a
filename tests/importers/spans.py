"""Small spans, for the tests of telemetry."""

import json

from tests.importers.payloads import SCHEMA, TIME, calls_in, lines

DEFINITIONS = json.dumps([{"type": "function", "name": "find", "parameters": SCHEMA}])


def span(name, start, attributes, *, end=None, parent=None, trace="t1", **more):
    """A flat span whose id is its name. Times are seconds after `TIME`."""
    times = {"start_time": TIME + start, "end_time": TIME + (start + 0.5 if end is None else end)}
    ids = {"trace_id": trace, "span_id": name, "parent_span_id": parent}
    return {"name": name, **ids, **times, "attributes": attributes, **more}


def call_part(id, arguments='{"q": "a"}', name="find"):
    return {"type": "tool_call", "id": id, "name": name, "arguments": arguments}


def text_part(text):
    return {"type": "text", "content": text}


def message(role, *parts):
    return {"role": role, "parts": [text_part(part) if isinstance(part, str) else part for part in parts]}


def result(id, text):
    return message("tool", {"type": "tool_call_response", "id": id, "response": text})


def chat(*parts, history=(), definitions=DEFINITIONS):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "m",
        "gen_ai.tool.definitions": definitions,
        "gen_ai.input.messages": json.dumps(list(history)),
        "gen_ai.output.messages": json.dumps([message("assistant", *parts) | {"finish_reason": "tool_call"}]),
    }


def run(id, arguments='{"q": "a"}', returned="found", name="find"):
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": id,
        "gen_ai.tool.call.arguments": arguments,
        "gen_ai.tool.call.result": returned,
    }


def calls_of(*spans):
    return calls_in(lines(*spans))
