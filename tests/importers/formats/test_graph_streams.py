"""LangGraph's streams, which tell of one call several times."""

import pytest

from tests.importers.payloads import TOOLS, calls_in, fields, lines, user

ID = "call_AbCdEfGh"
ASKED = {"type": "human", "content": "go"}
CALLED = {"type": "ai", "content": "", "tool_calls": [{"id": ID, "name": "find", "args": {"q": "a"}}]}
ANSWERED = {"type": "tool", "content": "found", "tool_call_id": ID}


def piece(text, parsed, id=None, name=None):
    chunks = [{"index": 0, "id": id, "name": name, "args": text}]
    calls = [{"id": id, "name": name or "", "args": parsed}]
    return {"type": "AIMessageChunk", "content": "", "tool_calls": calls, "tool_call_chunks": chunks}


PIECES = [piece("", {}, ID, "find"), piece('{"q":', {}), piece(' "a"}', {})]
STREAMS = {
    "messages": [[message, {"langgraph_node": "model"}] for message in (*PIECES, ANSWERED)],
    "updates and values": [
        ["values", {"messages": [ASKED]}],
        ["updates", {"model": {"messages": [CALLED]}}],
        ["values", {"messages": [ASKED, CALLED]}],
        ["updates", {"tools": {"messages": [ANSWERED]}}],
        ["values", {"messages": [ASKED, CALLED, ANSWERED]}],
    ],
    "values first": [{"messages": [ASKED, CALLED]}, {"model": {"messages": [CALLED]}}, {"t": {"messages": [ANSWERED]}}],
    "events": [
        *({"event": "on_chat_model_stream", "data": {"chunk": chunk}} for chunk in PIECES),
        {"event": "on_chat_model_end", "data": {"output": CALLED}},
        {"event": "on_tool_end", "data": {"output": ANSWERED}},
        {"event": "on_chain_end", "data": {"output": {"messages": [ASKED, CALLED, ANSWERED]}}},
    ],
}


@pytest.mark.parametrize("mode", STREAMS)
def test_the_call_is_read_once_and_whole(mode):
    assert fields(calls_in(lines(*STREAMS[mode])), "tool", "arguments", "result") == [("find", '{"q": "a"}', "found")]


def test_chunks_that_stop_early_give_the_cut_off_text():
    assert fields(calls_in(lines(*PIECES[:2])), "arguments") == ['{"q":']


def test_a_traced_rows_metadata_gives_the_definitions():
    (call,) = calls_in(lines({"input": [ASKED], "output": CALLED, "metadata": {"invocation_params": {"tools": TOOLS}}}))
    assert list(call.toolset.tools) == ["find"]


def test_messages_in_a_loggers_text_are_read_although_a_providers_stand_beside_them():
    row = {"input": [user("go")], "output": {"messages": [ASKED, CALLED]}}
    assert fields(calls_in(lines({"level": "info", "message": lines([row])})), "id") == [ID]
