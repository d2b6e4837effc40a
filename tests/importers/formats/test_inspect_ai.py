import json
import zipfile

from inspector.importers.reading import read_log
from tests.importers.payloads import SCHEMA, TIME, apart, asks, calls_in, fields, reply

HEADER = {"version": 2, "eval": {"task": "search", "model": "lab/m"}}
COMPLAINT = 'Error parsing the following tool call arguments:\n\n{"q": \n\nError details: Expecting value'
CALLS = [
    {"id": "a", "function": "find", "arguments": {"q": "attachment://long"}},
    {"id": "b", "function": "find", "arguments": {}, "parse_error": COMPLAINT},
]
MESSAGES = [
    {"id": "1", "role": "user", "content": "Find it"},
    {"id": "2", "role": "assistant", "content": [{"type": "tool_use", "name": "web_search"}], "tool_calls": CALLS},
    {"id": "3", "role": "tool", "tool_call_id": "a", "content": "found"},
    {"id": "4", "role": "tool", "tool_call_id": "b", "content": "", "error": {"type": "parsing", "message": "bad"}},
]
EXPECTED = [('{"q": "a \\"long\\" text"}', "found", "ran"), ('{"q": ', "bad", "refused")]


def turn(second, seen, message, **more):
    return {
        "event": "model",
        "timestamp": f"2026-03-01T09:00:0{second}Z",
        "model": "lab/m",
        "input": [],
        "input_refs": [[0, seen]],
        "tools": [{"name": "find", "description": "attachment://long", "parameters": SCHEMA}],
        "output": {"choices": [{"message": message, "stop_reason": "tool_calls"}]},
        **more,
    }


def sample(*events):
    pooled = {"events_data": {"messages": MESSAGES}, "attachments": {"long": 'a "long" text'}}
    return {"id": 1, "epoch": 2, "uuid": "x", "target": "", "messages": MESSAGES, "events": events, **pooled}


def test_an_archive_counts_each_call_once_with_its_events_details(tmp_path):
    ran = {"event": "tool", "timestamp": "2026-03-01T09:00:01Z", **CALLS[0], "result": "found"}
    events = [turn(0, 1, MESSAGES[1]), ran, turn(2, 4, {"role": "assistant", "content": "Done."})]
    with zipfile.ZipFile(tmp_path / "log.eval", "w") as archive:
        archive.writestr("header.json", json.dumps(HEADER))
        archive.writestr(
            "summaries.json", json.dumps([{"id": 1, "epoch": 2, "target": "", "input": [asks("example")]}])
        )
        archive.writestr("samples/1_epoch_2.json", json.dumps(sample(*events)))
    calls, problems = apart(read_log(tmp_path / "log.eval"))
    assert (fields(calls, "arguments", "result", "recorded"), problems) == (EXPECTED, [])
    assert set(fields(calls, "trace", "time", "model", "stop_reason")) == {("1/2/x", TIME, "lab/m", "tool_calls")}
    assert calls[0].toolset.tools["find"].description == 'a "long" text'
    assert [fields(call.messages + call.closing, "text") for call in calls] == [["Find it"], ["Done."]]


def test_a_log_without_events_is_read_from_its_messages():
    calls = calls_in(json.dumps(HEADER | {"samples": [sample(), sample()]}))
    assert fields(calls, "arguments", "result", "recorded") == EXPECTED * 2
    assert calls[0].model == "lab/m"


def test_the_providers_raw_reply_has_the_models_own_text():
    raw = {"response": reply(asks("a", arguments='{"q": 1, "q": 2}'))}
    calls = calls_in(json.dumps(sample(turn(0, 1, MESSAGES[1], call=raw))))
    assert calls[0].arguments == '{"q": 1, "q": 2}'
