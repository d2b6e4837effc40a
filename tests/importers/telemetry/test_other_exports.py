"""Content that is kept apart from its span, or under other names."""

import json

import pytest

from inspector.importers.reading import raw_record, read_log
from tests.importers.payloads import SCHEMA, TIME, TOOLS, asks, fields, lines, request, user
from tests.importers.spans import call_part, calls_of, chat, message, result, run, span

ARGUMENTS = '{"q": "a"}'
ID = "call_AbCdEfGh"
USE = {"toolUse": {"toolUseId": ID, "name": "find", "input": {"q": "a"}}}
GRAPH_REPLY = {"type": "ai", "content": "", "tool_calls": [{"id": ID, "name": "find", "args": {"q": "a"}}]}


def logged(of, time, body, name="scope"):
    return {
        "traceId": "t1",
        "spanId": of,
        "timeUnixNano": TIME + time,
        "attributes": {"event.name": name},
        "body": body,
    }


def moved(asked, answered):
    """A span's content as AWS logs it."""
    return {
        "input": {"messages": [{"role": "user", "content": asked}]},
        "output": {"messages": [{"role": "assistant", "content": answered}]},
    }


MODEL = span("m", 0, {"gen_ai.operation.name": "chat"})
TRACES = {
    "GenAI messages in a log record": [
        MODEL,
        logged("m", 0.5, moved("go", json.dumps([message("assistant", call_part(ID))]))),
    ],
    "Strands' blocks in a log record": [
        MODEL,
        span("t", 1, run(ID, None)),
        logged("m", 0.5, moved({"content": '[{"text": "go"}]'}, {"message": json.dumps([USE])})),
        logged("t", 1.5, moved({"content": ARGUMENTS}, {"message": '[{"text": "found"}]'})),
    ],
    "a graph's nodes and state in log records": [
        span("m", 0, chat(call_part(ID))),
        logged("node", 0.7, moved("go", json.dumps({"messages": [GRAPH_REPLY]}))),
        logged("graph", 9, moved("go", json.dumps({"messages": [{"type": "human", "content": "go"}, GRAPH_REPLY]}))),
    ],
    "a body in a tool span's event": [
        span("t", 0, run(ID, None, None), span_events=[{"body": moved(ARGUMENTS, "found")}])
    ],
    "a console's log records": [MODEL, logged("m", 0.5, {"message": asks(ID)}, "gen_ai.choice")],
    "a whole completion": [span("m", 0, {"gen_ai.completion": json.dumps([USE])})],
    "Logfire": [
        span(
            "m",
            0,
            {"request_data": json.dumps(request(user("go"))), "response_data": json.dumps({"message": asks(ID)})},
        )
    ],
    "a tool with no kind": [span("t", 0, {"tool.name": "find", "tool.parameters": ARGUMENTS})],
    "OpenInference's call": [
        span(
            "t",
            0,
            {
                "openinference.span.kind": "TOOL",
                "tool_call.function.name": "find",
                "tool_call.function.arguments": ARGUMENTS,
            },
        )
    ],
    "a logger's list": [
        {"level": "info", "payload": [span("m", 0, chat(call_part(ID), history=[message("user", "go")]))]}
    ],
    "Zipkin": [[{"traceId": "t1", "id": "1", "name": "t", "tags": run(ID)}]],
    "prefixed fields": [{"spans": [{"span_id": "1", "span_name": "t", "span_attributes": run(ID)}]}],
    "Langfuse with no trace id": [
        {"observations": [{"type": "TOOL", "name": "find", "startTime": TIME, "input": ARGUMENTS}]}
    ],
}


@pytest.mark.parametrize("name", TRACES)
def test_the_call_is_read_once_with_its_text(name):
    assert fields(calls_of(*TRACES[name]), "tool", "arguments") == [("find", ARGUMENTS)]


def test_traces_keyed_by_name_are_all_read():
    keyed = {"one": [span("a", 0, run("c1"))], "two": {"spans": [span("b", 0, run("c2"), trace="t2")]}}
    assert fields(calls_of(keyed), "id") == ["c1", "c2"]


def test_parameters_that_were_left_out_do_not_mean_that_a_tool_takes_none():
    bare = chat(call_part(ID), definitions=json.dumps([{"type": "function", "name": "find", "parameters": None}]))
    assert calls_of(span("m", 0, bare))[0].toolset.tools["find"].schema is None
    whole = bare | {"openinference.span.kind": "LLM", "input.value": json.dumps(request(user("go")))}
    assert json.loads(calls_of(span("m", 0, whole))[0].toolset.tools["find"].schema) == SCHEMA


def test_a_schema_in_place_of_the_parameters_is_not_taken_for_arguments():
    assert fields(
        calls_of(span("t", 0, {"tool.name": "find", "tool.parameters": '{"type": "object"}'})), "arguments"
    ) == [None]


def test_a_result_is_found_in_the_next_trace_by_an_id_that_no_other_call_would_have():
    first = span("a", 0, chat(call_part(ID), call_part("call_1")))
    second = span("b", 1, chat("Done.", history=[result(ID, "found"), result("call_1", "other")]), trace="t2")
    assert fields(calls_of(first, second), "result") == ["found", None]


def test_langfuses_sdk_lists_the_tools_among_the_messages():
    sides = {
        "type": "generation",
        "input": json.dumps([user("go"), {"role": "tool", "content": TOOLS[0]}]),
        "output": json.dumps(asks(ID)),
    }
    (call,) = calls_of(span("m", 0, {f"langfuse.observation.{key}": value for key, value in sides.items()}))
    assert (list(call.toolset.tools), len(call.messages)) == (["find"], 1)


def test_the_raw_record_is_the_span_and_not_the_whole_export(tmp_path):
    wanted, log = span("t", 1, run(ID)), tmp_path / "spans.json"
    log.write_text(lines({"data": [{"spans": [MODEL, wanted]}]}))
    (call,) = read_log(log)
    assert json.loads(raw_record(call)) == wanted
