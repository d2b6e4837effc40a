"""HAR files, VCR cassettes and nock recordings."""

import base64
import gzip
import json
import struct
import zlib

import brotli
import pytest
import yaml

from inspector.importers import limits
from inspector.importers.reading import raw_record, read_log
from tests.importers.payloads import TIME, asks, calls_in, chunk, events, fields, fragment, read, reply, request, user

URL = "https://api.example.com/v1/chat/completions"
SECRET = "sk-very-secret"
REQUEST, REPLY = json.dumps(request(user("Look"))), json.dumps(reply(asks("a")))
STREAM = events(chunk(fragment('{"q"', id="a", name="find")), chunk(fragment(': "a"}'), finish="tool_calls"))
PACKED = gzip.compress(REPLY.encode())
EXPECTED = [("find", '{"q": "a"}', "a")]


def b64(content):
    return base64.b64encode(content).decode()


def har(*contents, url=URL, body=REQUEST):
    sent = {
        "url": f"{url}?key={SECRET}",
        "headers": [{"name": "authorization", "value": SECRET}],
        "postData": {"text": body},
    }
    entries = [
        {"startedDateTime": "2026-03-01T09:00:00Z", "request": sent, "response": {"content": each}} for each in contents
    ]
    return json.dumps({"log": {"version": "1.2", "entries": entries}})


def cassette(response, url=URL, key="interactions", **sent):
    sent = {"uri": url, "headers": {"authorization": [SECRET]}, **(sent or {"body": REQUEST})}
    received = {"headers": {"Date": ["Sun, 01 Mar 2026 09:00:00 GMT"]}, **response}
    return yaml.safe_dump({key: [{"request": sent, "response": received}], "version": 1})


def frame(kind, payload):
    headers, body = b"\x0b:event-type\x07" + struct.pack(">H", len(kind)) + kind.encode(), json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


RECORDINGS = {
    "har": har({"text": REPLY}),
    "har stream": har({"text": STREAM}),
    "har base64": har({"encoding": "base64", "text": b64(REPLY.encode())}),
    "har chunks": har({"encoding": "base64", "text": json.dumps([b64(PACKED[:10]), b64(PACKED[10:])])}),
    "vcr": cassette({"body": {"string": REPLY}}),
    "vcr stream": cassette({"content": STREAM}),
    "vcr parsed": cassette({"parsed_body": json.loads(REPLY)}, parsed_body=json.loads(REQUEST)),
    "vcr typed": cassette(
        {"body": {"type": "text", "content": STREAM}}, body={"type": "json", "content": json.loads(REQUEST)}
    ),
    "vcr typed binary": cassette({"body": {"type": "binary", "content": PACKED.hex()}}),
    "vcr gzip": cassette({"body": {"string": PACKED}}),
    "vcr deflate": cassette({"body": {"string": zlib.compress(REPLY.encode())}}),
    "vcr brotli": cassette({"body": {"string": brotli.compress(REPLY.encode())}}),
    "vcr ruby": cassette({"body": {"string": PACKED}}, key="http_interactions").replace("!!binary", "!binary"),
    "vcr json": json.dumps(yaml.safe_load(cassette({"body": {"base64_string": b64(PACKED)}}))),
    "nock": json.dumps(
        [{"scope": URL, "method": "POST", "path": "", "body": json.loads(REQUEST), "response": [PACKED.hex()]}]
    ),
}


@pytest.mark.parametrize("kind", RECORDINGS)
def test_a_recording_gives_its_calls_and_never_its_credentials(tmp_path, kind):
    (tmp_path / "recording").write_text(RECORDINGS[kind])
    calls = list(read_log(tmp_path / "recording"))
    assert fields(calls, "tool", "arguments", "id") == EXPECTED
    assert (calls[0].time, list(calls[0].toolset.tools)) == (TIME, ["find"])
    assert SECRET not in repr(calls) + raw_record(calls[0])


def test_bedrock_frames_and_the_model_in_the_url():
    start = {"contentBlockIndex": 0, "start": {"toolUse": {"toolUseId": "a", "name": "find"}}}
    delta = {"contentBlockIndex": 0, "delta": {"toolUse": {"input": '{"q": "a"}'}}}
    body = frame("contentBlockStart", start) + frame("contentBlockDelta", delta) + frame("messageStop", {})[:-9]
    calls = calls_in(
        cassette({"body": {"string": body}}, "https://example.com/model/nova%3A0/converse-stream", body="{}")
    )
    assert fields(calls, "tool", "arguments", "model") == [("find", '{"q": "a"}', "nova:0")]


def test_bedrock_relays_a_models_own_events():
    event = {
        "type": "content_block_start",
        "index": 0,
        "content_block": {"type": "tool_use", "id": "a", "name": "find", "input": {"q": "a"}},
    }
    body = frame("chunk", {"bytes": b64(json.dumps(event).encode())})
    assert fields(calls_in(cassette({"body": {"string": body}})), "tool", "arguments", "id") == EXPECTED


def test_mcp_over_http():
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "find"}}
    answer = events({"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "ok"}]}})
    assert fields(calls_in(har({"text": answer}, body=json.dumps(call))), "tool", "result") == [("find", "ok")]


def test_other_traffic_is_passed_over():
    image = {"encoding": "base64", "text": b64(b"\x89PNG\xff")}
    assert read(har(image, {"text": "<html>"}, {"text": "{broken"}, url="https://example.com/a", body="")) == ([], [])


@pytest.mark.parametrize("body", [PACKED[:-20], b"\xff\xfe\xfa", REPLY[:-5], STREAM[:-20]], ids=range(4))
def test_a_models_reply_that_cannot_be_read_is_reported(body):
    _, (problem,) = read(cassette({"body": {"string": body}}))
    assert "cannot read the response's body" in problem.cause


@pytest.mark.parametrize("pack", [gzip.compress, zlib.compress, lambda content: brotli.compress(content, quality=1)])
def test_a_body_that_is_a_bomb_is_refused(monkeypatch, pack):
    monkeypatch.setattr(limits, "RECORD_CHARS", 100_000)
    _, (problem,) = read(cassette({"body": {"string": pack(b" " * 5_000_000)}}))
    assert "inflates" in problem.cause


def test_a_long_har_file_is_read_an_entry_at_a_time(monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_DOCUMENT_CHARS", 2000)
    calls = calls_in(har(*[{"text": REPLY}] * 300))
    assert (fields(calls, "tool", "arguments", "id"), len(set(fields(calls, "position")))) == (EXPECTED * 300, 300)


def test_a_cassette_that_breaks_keeps_the_interactions_before():
    calls, (problem,) = read(RECORDINGS["vcr"].replace("version: 1", "- request: {body: 'cut"))
    assert (len(calls), "not valid YAML" in problem.cause) == (1, True)


def test_the_rows_of_a_downloaded_batch():
    rows = "".join(json.dumps({"custom_id": id, "response": {"body": reply(asks(id))}}) + "\n" for id in "ab")
    assert fields(calls_in(har({"text": rows}, body="")), "id") == ["a", "b"]


def test_a_stream_that_ends_in_the_providers_refusal():
    error = {"error": {"message": "Bad call", "failed_generation": '{"name": "find", "arguments": {}}'}}
    assert fields(calls_in(har({"text": events(chunk(), error)})), "tool", "recorded") == [("find", "refused")]
