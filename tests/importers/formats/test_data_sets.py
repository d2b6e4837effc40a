"""ShareGPT, Hermes and Invariant."""

import json

import pytest

from tests.importers.payloads import SCHEMA, TOOLS, answers, asks, calls_in, fields, lines, reply, request, says, user

WRITTEN = '{"name": "find", "arguments": {"q": 1,  "q": 2}}'
TAGGED = f"Looking.\n<tool_call>\n{WRITTEN}\n</tool_call>"
SYSTEM = (
    f"Tools are within <tools></tools> tags:\n<tools>\n{json.dumps(TOOLS[0])}\n</tools>\n"
    'Reply with <tool_call>\n{"name": <name>}\n</tool_call>'
)
RESPONSE = "<tool_response>\nfound\n</tool_response>"


def turns(*pairs):
    return [{"from": speaker, "value": value} for speaker, value in pairs]


@pytest.mark.parametrize(
    "row",
    [
        {
            "conversations": turns(("human", "Hi"), ("function_call", WRITTEN), ("observation", "found")),
            "tools": json.dumps([{"name": "find", "parameters": SCHEMA}]),
        },
        {"conversations": turns(("system", SYSTEM), ("human", "Hi"), ("gpt", TAGGED), ("tool", RESPONSE))},
        {"messages": [{"role": "system", "content": SYSTEM}, user("Hi"), says(TAGGED), user(RESPONSE)]},
        [{"role": "system", "content": SYSTEM}, user("Hi"), says(TAGGED), user(RESPONSE)],
        {"example": f"SYSTEM: {SYSTEM}\nUSER: Hi\nASSISTANT:\n{TAGGED}\nTOOL: {RESPONSE}"},
        {
            "text": "".join(
                f"<|im_start|>{role}\n{text}<|im_end|>\n"
                for role, text in (("system", SYSTEM), ("assistant", TAGGED), ("tool", RESPONSE))
            )
        },
    ],
    ids=["sharegpt", "sharegpt with tags", "messages", "bare messages", "labelled text", "chatml"],
)
def test_every_layout_gives_one_call_a_row(row):
    calls = calls_in(lines(row, row))
    assert fields(calls, "tool", "arguments", "result") == [("find", '{"q": 1,  "q": 2}', "found")] * 2
    assert json.loads(calls[0].toolset.tools["find"].schema) == SCHEMA
    assert calls[0].trace != calls[1].trace


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '<tool_call>{"name": "a"}</tool_call><tool_call>{"name": "b", "arguments": "{}"}</tool_call>',
            [("a", "{}"), ("b", "{}")],
        ),
        ('<tool_call>{"name": "a", "arguments": {"q": "cut', [("a", '{"q": "cut')]),
        ('<tool_call>{"name": "a", "arguments": {"q": 1,}}</tool_call>', [("a", '{"q": 1,}')]),
        ("<tool_call>\\n{'arguments': {'name': 'x'}, 'name': 'a'}\\n</tool_call>", [("a", "{'name': 'x'}")]),
        ('<tool_call>{"name": "a", "arguments": {"q": "</tool_call>"}}</tool_call>', [("a", '{"q": "</tool_call>"}')]),
        ('<think>Use <tool_call>{"name": "b"}</tool_call>?</think><tool_call>{"name": "a"}</tool_call>', [("a", "{}")]),
        ('So: <tool_call>{"name": "a", "arguments": {"q": "</think>"}}</tool_call>', [("a", '{"q": "</think>"}')]),
        (
            "<tool_call><function=a><parameter=q>1</parameter></function></tool_call>",
            [("a", "<parameter=q>1</parameter>")],
        ),
        ("I would use <tool_call> tags.", []),
    ],
)
def test_calls_as_models_really_write_them(text, expected):
    assert fields(calls_in(lines({"conversations": turns(("gpt", text))})), "tool", "arguments") == expected


def test_tags_in_a_request_log_count_once():
    first = {"request": request(user("Hi")), "response": reply(says(TAGGED))}
    second = {"request": request(user("Hi"), says(TAGGED), user(RESPONSE)), "response": reply(says("Done."))}
    assert fields(calls_in(lines(first, second)), "tool", "result", "model") == [("find", "found", "m-1")]


def test_a_tag_that_leaks_beside_a_structured_call_is_not_another_call():
    assert fields(calls_in(lines({"messages": [user("Hi"), asks("c1") | {"content": TAGGED}]})), "id") == ["c1"]


def test_invariant_calls_may_stand_among_the_messages():
    bare = {"type": "function", "function": {"name": "find", "arguments": {"q": "a"}}}
    trace = [user("Hi"), bare, answers(None, "found")]
    owner = {"metadata": {"user_id": "u1"}}
    calls = calls_in(lines({"metadata": {"name": "data set"}}, [owner, *trace], trace, {"messages": trace, **owner}))
    assert fields(calls, "arguments", "result") == [('{"q": "a"}', "found")] * 3
    assert fields(calls, "context") == [{"user_id": "u1"}, None, {"user_id": "u1"}]
    assert len({call.trace for call in calls}) == 3
