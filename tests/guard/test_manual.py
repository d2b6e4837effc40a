"""Run the examples on the guard's page of the manual, with the real packages and scripted models."""

import asyncio
import json
import re
import runpy
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/guard.md").read_text(encoding="utf-8")
ATTEMPTS = [{"path": "../u2/q1.txt"}, {"path": "q1.txt", "user_id": "u2"}, {"path": "q1.txt"}]


def block(heading, language="python"):
    return re.search(rf"(?s)# {heading}\n.*?```{language}\n(.*?)```", PAGE)[1]


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("policy.yaml").write_text(block("The guard", "yaml"))

    def run(*headings):
        Path("example.py").write_text("\n".join(map(block, ["First call", *headings])))
        return runpy.run_path("example.py")

    return run


def assert_guarded(replies):
    *refusals, result = replies
    assert [json.loads(text)["details"][0]["rule"] for text in refusals] == ["path.escape", "owner.injected"]
    assert result == "contents of /data/u1/q1.txt"


def test_the_first_call_is_recorded(example):
    example()
    assert [json.loads(line)["recorded"] for line in Path("calls.jsonl").read_text().splitlines()] == ["ran", "refused"]


def test_the_openai_loop(example):
    openai, httpx = pytest.importorskip("openai"), pytest.importorskip("httpx2")
    requests = []

    def model(request):
        requests.append(json.loads(request.content))
        message = {"role": "assistant", "content": "Done."}
        if (turn := len(requests)) <= len(ATTEMPTS):
            function = {"name": "read_report", "arguments": json.dumps(ATTEMPTS[turn - 1])}
            message["tool_calls"] = [{"id": f"c{turn}", "type": "function", "function": function}]
        return httpx.Response(200, json={"id": f"r{turn}", "choices": [{"message": message}]})

    in_process = httpx.Client(transport=httpx.MockTransport(model), trust_env=False)
    client = openai.OpenAI(api_key="unused", base_url="https://model.example", http_client=in_process)
    assert example("An OpenAI-style loop")["answer"](client, "m", "Summarise Q1.", "u1", "t2") == "Done."
    assert_guarded([message["content"] for message in requests[-1]["messages"] if message["role"] == "tool"])
    assert "user_id" not in json.dumps(requests[0]["tools"])


def test_pydantic_ai(example):
    pytest.importorskip("pydantic_ai")
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    parts = iter([*(ToolCallPart("read_report", json.dumps(attempt)) for attempt in ATTEMPTS), TextPart("Done.")])
    model = FunctionModel(lambda messages, info: ModelResponse(parts=[next(parts)]))
    result = asyncio.run(example("Pydantic AI")["agent"].run("Summarise Q1.", model=model, deps={"user_id": "u1"}))
    said = [part for message in result.all_messages() for part in message.parts]
    assert_guarded([part.content for part in said if part.part_kind == "tool-return"])


def test_the_mcp_server(example):
    mcp = pytest.importorskip("mcp")

    async def converse(server):
        async with mcp.Client(server) as client:
            return await client.list_tools(), [await client.call_tool("read_report", attempt) for attempt in ATTEMPTS]

    listing, results = asyncio.run(converse(example("An MCP server")["server_for"]("u1", "s1")))
    assert_guarded([result.content[0].text for result in results])
    assert [result.is_error for result in results] == [True, True, False]
    assert listing.tools[0].description == "Read one of the user's reports."
