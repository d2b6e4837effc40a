"""The same small trace, as each tracing system exports it."""

import base64
import csv
import io
import json

import pytest

from inspector.importers import limits
from tests.importers.payloads import SCHEMA, TIME, TOOLS, asks, calls_in, fields, lines, reply, user
from tests.importers.spans import call_part, chat, message, run

TRACE = "0123456789abcdef" * 2
TEXT = '{"q":  "a"}'
SPANS = [
    ("chat", 0, chat(call_part("c1", TEXT), history=[message("user", "Hi")]) | {"user.id": "u1"}),
    ("execute_tool find", 1, run("c1")),
]
ASKED, ANSWERED = [user("Hi")], asks("c1", arguments=TEXT)


def iso(second):
    return f"2026-03-01T09:00:0{second}Z"


def pairs(attributes):
    return [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]


def otlp(resources="resourceSpans", scopes="scopeSpans", trace=TRACE, spell=str):
    spans = [
        {
            "traceId": trace,
            "spanId": name,
            "name": name,
            "startTimeUnixNano": spell((TIME + at) * 10**9),
            "attributes": pairs(found),
        }
        for name, at, found in SPANS
    ]
    return {resources: [{"resource": {}, scopes: [{"spans": spans}]}]}


def jaeger():
    def tags(attributes):
        return [{"key": key, "type": "string", "value": value} for key, value in attributes.items()]

    spans = [
        {"traceID": TRACE, "spanID": name, "operationName": name, "startTime": (TIME + at) * 10**6, "tags": tags(found)}
        for name, at, found in SPANS
    ]
    return {"data": [{"traceID": TRACE, "spans": spans}]}


def console():
    return [
        {
            "name": name,
            "context": {"trace_id": f"0x{TRACE}", "span_id": name},
            "start_time": iso(at),
            "attributes": found,
        }
        for name, at, found in SPANS
    ]


def clickhouse():
    return [
        {"Timestamp": iso(at), "TraceId": TRACE, "SpanName": name, "SpanAttributes": found} for name, at, found in SPANS
    ]


def phoenix():
    shared = {"context.trace_id": TRACE, "attributes.user.id": "u1"}
    called = {"tool_call.id": "c1", "tool_call.function.name": "find", "tool_call.function.arguments": TEXT}
    model = {
        "attributes.llm.input_messages": [{"message.role": "user", "message.content": "Hi"}],
        "attributes.llm.output_messages": [{"message.role": "assistant", "message.tool_calls": [called]}],
        "attributes.llm.tools": [{"tool.json_schema": json.dumps(TOOLS[0])}],
    }
    return [
        {"name": "chat", "span_kind": "LLM", "context.span_id": "1", "start_time": iso(0), **shared, **model},
        {
            "name": "find",
            "span_kind": "TOOL",
            "context.span_id": "2",
            "start_time": iso(1),
            "attributes.output.value": "found",
            **shared,
        },
    ]


def langfuse():
    def observation(kind, name, at, asked, answered):
        return {
            "id": name,
            "traceId": TRACE,
            "type": kind,
            "name": name,
            "startTime": iso(at),
            "input": asked,
            "output": answered,
        }

    returned = {"type": "tool", "name": "find", "content": "found", "tool_call_id": "c1"}
    observations = [
        observation("SPAN", "find", 1, "{'q': 'a'}", json.dumps(returned)),
        observation("SPAN", "graph", 0, None, json.dumps({"messages": [ANSWERED, returned]})),
        observation(
            "GENERATION", "chat", 0, json.dumps([*ASKED, {"role": "tool", "content": TOOLS[0]}]), json.dumps(ANSWERED)
        ),
    ]
    emptied = [each | {"input": None, "output": None} for each in observations]
    return {"trace": {"id": TRACE, "userId": "u1", "observations": emptied}, "observations": observations}


def langsmith():
    shared = {"trace_id": TRACE, "dotted_order": "x", "session_id": "the project"}
    extra = {"metadata": {"user_id": "u1"}, "invocation_params": {"tools": TOOLS}}
    return [
        {"id": "2", "end_time": iso(2), "outputs": {"output": "found"}, **shared},
        {"id": "1", "run_type": "llm", "start_time": iso(0), "inputs": {"messages": [ASKED]}, "extra": extra, **shared},
        {
            "id": "2",
            "run_type": "tool",
            "name": "find",
            "start_time": iso(1),
            "inputs": {"input": "{'q': 'a'}"},
            **shared,
        },
        {"id": "1", "end_time": iso(1), "outputs": {"generations": [[{"message": ANSWERED}]]}, **shared},
    ]


def mlflow():
    def span(name, at, **attributes):
        encoded = {f"mlflow.{key}": json.dumps(value) for key, value in attributes.items()} | {"tool_call_id": "null"}
        return {"span_id": name, "name": name, "start_time_unix_nano": (TIME + at) * 10**9, "attributes": encoded}

    spans = [
        span(
            "chat", 0, spanType="CHAT_MODEL", spanInputs=[ASKED], spanOutputs=reply(ANSWERED), **{"chat.tools": TOOLS}
        ),
        span("find", 1, spanType="TOOL", spanInputs={"q": "a"}, spanOutputs="found"),
    ]
    return {"info": {"trace_id": TRACE, "trace_metadata": {"mlflow.trace.user": "u1"}}, "data": {"spans": spans}}


def openai_agents():
    contents = [
        {"type": "generation", "input": ASKED, "output": [ANSWERED], "tools": TOOLS},
        {"type": "function", "name": "find", "input": TEXT, "output": "found"},
    ]
    spans = [
        {"id": str(at), "trace_id": TRACE, "started_at": iso(at), "span_data": data} for at, data in enumerate(contents)
    ]
    return [{"object": "trace", "id": TRACE, "metadata": {"user_id": "u1"}}, *spans]


def braintrust():
    shared = {"root_span_id": TRACE, "metadata": {"user_id": "u1", "tools": TOOLS}}
    return [
        {
            "span_attributes": {"type": "llm"},
            "created": iso(0),
            "input": ASKED,
            "output": reply(ANSWERED)["choices"],
            **shared,
        },
        {
            "span_attributes": {"type": "tool", "name": "find"},
            "created": iso(1),
            "input": {"q": "a"},
            "output": "found",
            **shared,
        },
    ]


EXPORTS = [
    ("otlp", otlp()),
    ("otlp", otlp("batches", "instrumentationLibrarySpans", spell=int)),
    ("otlp", {"result": otlp(trace=base64.b64encode(bytes.fromhex(TRACE)).decode())}),
    ("jaeger", jaeger()),
    ("otel-spans", console()),
    ("otel-spans", {"sessionSpans": console()}),
    ("otel-spans", console()[0] | {"children": console()[1:]}),
    ("otel-spans", clickhouse()),
    ("otel-spans", phoenix()),
    ("langfuse", langfuse()),
    ("langsmith", langsmith()),
    ("mlflow", mlflow()),
    ("openai-agents", openai_agents()),
    ("braintrust", braintrust()),
]


@pytest.mark.parametrize("layout", ["lines", "pretty", "sliced"])
@pytest.mark.parametrize(("name", "export"), EXPORTS)
def test_every_export_gives_the_same_call(name, export, layout, monkeypatch):
    text = lines(*export) if layout == "lines" and isinstance(export, list) else json.dumps(export, indent=2)
    if layout == "sliced":
        monkeypatch.setattr(limits, "WHOLE_DOCUMENT_CHARS", 1_500)
    (call,) = calls_in(text, input_format=name if layout == "pretty" else None)
    assert (call.tool, call.id, call.arguments, call.result, call.recorded) == ("find", "c1", TEXT, "found", "ran")
    assert (call.trace, call.time, call.context) == (TRACE, TIME, {"user_id": "u1"})
    assert fields(call.messages, "role", "text") == [("user", "Hi")]
    assert json.loads(call.toolset.tools["find"].schema) == SCHEMA


def test_otlp_values_may_be_structured_and_a_resource_may_name_the_user():
    arguments = {
        "kvlistValue": {
            "values": [
                {"key": "n", "value": {"intValue": "9007199254740993"}},
                {"key": "l", "value": {"arrayValue": {}}},
            ]
        }
    }
    span = {
        "attributes": [*pairs({"gen_ai.tool.name": "find"}), {"key": "gen_ai.tool.call.arguments", "value": arguments}]
    }
    resource = {"attributes": pairs({"enduser.id": "u1", "tenant": "acme"})}
    text = lines({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]})
    (call,) = calls_in(text, "context.tenant=resource.attributes.tenant")
    assert (call.arguments, call.context) == ('{"n": 9007199254740993, "l": []}', {"user_id": "u1", "tenant": "acme"})


def test_otlp_logs_hold_the_content_that_spans_leave_out():
    def entry(name, at, body):
        return {
            "traceId": TRACE,
            "spanId": "1",
            "eventName": name,
            "timeUnixNano": str((TIME + at) * 10**9),
            "body": {"stringValue": json.dumps(body)},
        }

    entries = [
        entry("gen_ai.user.message", 0, {"content": "Hi"}),
        entry("gen_ai.choice", 1, {"finish_reason": "tool_calls", "message": ANSWERED}),
        entry("gen_ai.tool.message", 2, {"id": "c1", "content": "found"}),
    ]
    (call,) = calls_in(lines({"resourceLogs": [{"scopeLogs": [{"logRecords": entries}]}]}))
    assert (call.arguments, call.result, call.stop_reason, call.messages[0].text) == (TEXT, "found", "tool_calls", "Hi")


def test_each_systems_way_of_saying_that_a_tool_failed():
    failing = jaeger()
    failing["data"][0]["spans"][1]["tags"].append({"key": "error", "type": "bool", "value": True})
    observation = {
        "id": "1",
        "trace_id": "t",
        "type": "TOOL",
        "name": "running tool: find",
        "start_time": iso(0),
        "level": "ERROR",
        "status_message": "no",
    }
    run = {"id": "1", "run_type": "tool", "name": "find", "inputs": {"q": "a"}, "outputs": {}, "error": "no"}
    assert fields(calls_in(lines(failing)), "recorded") == ["failed"]
    for record in ({"data": [observation]}, run):
        assert fields(calls_in(lines(record)), "tool", "recorded", "result") == [("find", "failed", "no")]


def test_a_langsmith_run_that_never_ended_is_still_a_call():
    assert fields(calls_in(lines(langsmith()[2])), "arguments", "recorded") == [('{"q": "a"}', None)]


def test_a_langsmith_patch_without_its_post_is_still_a_call():
    assert fields(calls_in(lines(langsmith()[3])), "arguments") == [TEXT]


def test_clear_tables_take_results_from_the_next_row():
    table = io.StringIO()
    history = [*ASKED, ANSWERED, {"role": "tool", "content": "found", "tool_calls": []}]
    csv.writer(table, delimiter=";").writerows(
        [
            ("Task_ID", "Model_Input", "Response", "API_Spec"),
            (
                "t1",
                json.dumps(ASKED),
                json.dumps({"content": "", "tool_calls": ANSWERED["tool_calls"]}),
                json.dumps(TOOLS),
            ),
            ("t1", json.dumps(history), "Done.", json.dumps(TOOLS)),
        ]
    )
    (call,) = calls_in(table.getvalue())
    assert (call.arguments, call.result, call.trace, call.closing[0].text) == (TEXT, "found", "t1", "Done.")
