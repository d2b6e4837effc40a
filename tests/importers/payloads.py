"""Small provider payloads, and ways to read them back."""

import json

from inspector.importers.reading import ReadOptions, read_text
from inspector.records import Call, Problem

SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "find", "parameters": SCHEMA}}]
TIME = 1772355600  # 2026-03-01T09:00:00Z


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def events(*records):
    return "".join(f"data: {json.dumps(record)}\n\n" for record in records)


def apart(items):
    """The calls and the problems."""
    items = list(items)
    return [item for item in items if isinstance(item, Call)], [item for item in items if isinstance(item, Problem)]


def read(text, *mapping, input_format=None):
    return apart(read_text(text, ReadOptions.parse(input_format, mapping)))


def calls_in(text, *mapping, input_format=None):
    calls, problems = read(text, *mapping, input_format=input_format)
    assert problems == []
    return calls


def fields(calls, *names):
    return [tuple(getattr(call, name) for name in names) if len(names) > 1 else getattr(call, *names) for call in calls]


def user(text):
    return {"role": "user", "content": text}


def says(text):
    return {"role": "assistant", "content": text}


def asks(*ids, arguments='{"q": "a"}', name="find"):
    calls = [{"id": id, "type": "function", "function": {"name": name, "arguments": arguments}} for id in ids]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def answers(id, text):
    return {"role": "tool", "tool_call_id": id, "content": text}


def request(*messages, tools=TOOLS, **more):
    return {"model": "m", "messages": list(messages), "tools": tools, **more}


def reply(message, **more):
    return {"created": TIME, "model": "m-1", "choices": [{"message": message, "finish_reason": "tool_calls"}], **more}


def exchange(messages, message, **more):
    return {"request": request(*messages, **more), "response": reply(message)}


def chunk(*fragments, finish=None, id="s1"):
    delta = {"tool_calls": list(fragments)} if fragments else {}
    return {"id": id, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def fragment(arguments, index=0, id=None, name=None):
    return {"index": index, "id": id, "function": {"name": name, "arguments": arguments}}
