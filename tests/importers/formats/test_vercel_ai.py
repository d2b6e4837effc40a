import pytest

from tests.importers.payloads import SCHEMA, TOOLS, calls_in, events, fields, lines, user

NAMED = {"toolCallId": "c1", "toolName": "find"}
CALL, RESULT = {"type": "tool-call", **NAMED, "input": {"q": "a"}}, {"type": "tool-result", **NAMED}
MESSAGES = [
    {"role": "assistant", "content": [CALL, CALL | {"toolCallId": "web", "providerExecuted": True}]},
    {"role": "tool", "content": [RESULT | {"output": {"type": "text", "value": "found"}}]},
]
INVOCATION = {**NAMED, "state": "result", "args": {"q": "a"}, "result": "found"}


def chunk(kind, id="c1", **more):
    return {"type": f"tool-{kind}", "toolCallId": id, **more}


def start(id="c1", **more):
    return chunk("input-start", id, toolName="find", **more)


def delta(text, id="c1"):
    return chunk("input-delta", id, inputTextDelta=text)


@pytest.mark.parametrize(
    "saved",
    [
        [user("Hi"), *MESSAGES],
        {
            "steps": [{"content": [CALL, RESULT | {"output": "found"}]}],
            "toolCalls": [CALL],
            "response": {"messages": MESSAGES},
        },
        {
            "steps": [
                {
                    "text": "",
                    "toolCalls": [{**NAMED, "args": {"q": "a"}}],
                    "toolResults": [{**NAMED, "args": {}, "result": "found"}],
                }
            ]
        },
        {"input": {"prompt": "Hi"}, "output": {"finishReason": "stop", "text": "", "response": {"messages": MESSAGES}}},
        [
            {
                "role": "assistant",
                "parts": [
                    {
                        "type": "tool-find",
                        "toolCallId": "c1",
                        "state": "output-available",
                        "input": {"q": "a"},
                        "output": "found",
                    }
                ],
            }
        ],
        [{"role": "assistant", "content": "", "toolInvocations": [INVOCATION]}],
        [
            {
                "role": "assistant",
                "toolInvocations": [INVOCATION],
                "parts": [{"type": "tool-invocation", "toolInvocation": INVOCATION}],
            }
        ],
        [
            start(),
            delta('{"q":'),
            delta(' "a"}'),
            chunk("input-available", toolName="find", input={"q": "b"}),
            chunk("output-available", output="found"),
        ],
        [
            {"type": "tool-input-start", "id": "c1", "toolName": "find"},
            {"type": "tool-input-delta", "id": "c1", "delta": '{"q": "a"}'},
            CALL,
            RESULT | {"output": "found"},
        ],
        [{**NAMED, "args": {"q": "a"}, "result": "found"}],
    ],
    ids=[
        "messages",
        "result",
        "v4 result",
        "wrapped",
        "ui",
        "v3 ui",
        "v4 ui",
        "ui stream",
        "full stream",
        "logged whole",
    ],
)
def test_every_shape_gives_the_same_call(saved):
    assert fields(calls_in(lines(saved)), "tool", "id", "arguments", "result", "recorded") == [
        ("find", "c1", '{"q": "a"}', "found", "ran")
    ]


def test_a_stream_that_stops_early_gives_its_text_and_a_finished_one_without_text_gives_an_empty_object():
    step = [
        start("a"),
        start("b"),
        delta('{"q": 1}', "b"),
        start("web", providerExecuted=True),
        {"type": "finish-step"},
    ]
    calls = calls_in(events(*step, chunk("output-error", "b", errorText="boom"), start("a"), delta('{"q": "cut', "a")))
    assert fields(calls, "arguments", "recorded") == [("{}", None), ('{"q": 1}', "failed"), ('{"q": "cut', None)]


def test_input_that_the_sdk_refused():
    streamed = calls_in(events(chunk("input-error", toolName="find", input='{"q": ', errorText="bad")))
    part = {"type": "tool-find", "toolCallId": "c1", "state": "output-error", "rawInput": '{"q": ', "errorText": "bad"}
    saved = calls_in(lines([{"role": "assistant", "parts": [part]}]))
    assert fields(streamed + saved, "arguments", "result", "recorded") == [('{"q": ', "bad", "refused")] * 2


def test_definitions_come_from_the_request_body_or_from_tools_that_are_json_schema():
    (from_body,) = calls_in(lines({"steps": [{"content": [CALL], "request": {"body": {"tools": TOOLS}}}]}))
    assert from_body.toolset.tools["find"].schema
    tools = {"find": {"inputSchema": {"jsonSchema": SCHEMA}}, "zod": {"inputSchema": {"def": {"type": "object"}}}}
    (named,) = calls_in(lines({"input": {"prompt": "Hi", "tools": tools}, "output": {"content": [CALL]}}))
    assert [bool(tool.schema) for tool in named.toolset.tools.values()] == [True, False]
