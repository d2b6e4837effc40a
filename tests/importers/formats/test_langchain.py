import json

import pytest

from tests.importers.payloads import calls_in, fields, lines

dumpd = pytest.importorskip("langchain_core.load").dumpd
lc = pytest.importorskip("langchain_core.messages")

GOOD, BROKEN = "call_Zk3vQ9xTb2LmP", "call_Yh7cR1wUa8NdE"
MESSAGES = [
    lc.HumanMessage("Find a"),
    lc.AIMessage(
        [{"type": "text", "text": "Looking."}, {"type": "tool_use", "id": GOOD, "name": "find", "input": {"q": "a"}}],
        tool_calls=[{"id": GOOD, "name": "find", "args": {"q": "a"}}],
        invalid_tool_calls=[{"id": BROKEN, "name": "find", "args": '{"q": ', "error": "bad"}],
        response_metadata={"model_name": "m", "finish_reason": "tool_calls"},
    ),
    lc.ToolMessage("boom", tool_call_id=GOOD, status="error"),
]
DUMPED = [message.model_dump() for message in MESSAGES]


@pytest.mark.parametrize(
    "text",
    [
        lines(DUMPED),
        lines(*DUMPED),
        lines(dumpd(MESSAGES)),
        lines(lc.messages_to_dict(MESSAGES)),
        lines(DUMPED[:1], DUMPED[:2], DUMPED),
        lines(*({"messages": DUMPED[:length]} for length in (1, 2, 3))),
        lines({"checkpoint": {"channel_values": {"messages": dumpd(MESSAGES)}}}),
        lines(DUMPED[0], {"agent": {"messages": DUMPED[1:2]}}, {"tools": {"messages": DUMPED[2:]}}),
        lines({"input": {"messages": DUMPED[:1]}, "output": {"messages": DUMPED}}),
        lines(
            {"input": [DUMPED[:1]], "output": {"generations": [[{"text": "Looking.", "message": DUMPED[1]}]]}},
            {"input": [DUMPED]},
        ),
    ],
    ids=[
        "list",
        "lines",
        "dumpd",
        "dicts",
        "growing lists",
        "values",
        "checkpoint",
        "updates",
        "graph run",
        "model runs",
    ],
)
def test_every_way_of_saving_messages(text):
    good, broken = calls_in(text)
    assert (good.id, good.arguments, good.result, good.recorded) == (GOOD, '{"q": "a"}', "boom", "failed")
    assert (broken.arguments, broken.model, broken.stop_reason) == ('{"q": ', "m", "tool_calls")
    assert fields(good.messages, "text") == ["Find a", "Looking."]


def test_the_models_own_text_outranks_what_the_parser_made_of_it():
    sent = [{"id": "c1", "type": "function", "function": {"name": "find", "arguments": '{"q": 1, "q": 2}'}}]
    streamed = lc.AIMessageChunk("", tool_call_chunks=[{"id": "c2", "name": "find", "args": '{"q": "cut', "index": 0}])
    assert streamed.tool_calls[0]["args"] == {"q": "cut"}
    calls = calls_in(json.dumps(dumpd([lc.AIMessage("", additional_kwargs={"tool_calls": sent}), streamed])))
    assert fields(calls, "arguments") == ['{"q": 1, "q": 2}', '{"q": "cut']


def test_rows_with_the_same_short_ids_are_separate_unless_they_share_a_thread():
    state = {
        "messages": dumpd(
            [lc.HumanMessage("Hi"), lc.AIMessage("", tool_calls=[{"id": "1", "name": "find", "args": {}}])]
        )
    }
    assert len(calls_in(lines(state, state))) == 2
    threaded = {"values": state, "config": {"configurable": {"thread_id": "t1"}}}
    assert fields(calls_in(lines(threaded, threaded)), "trace", "context") == [("t1", {"thread_id": "t1"})]
