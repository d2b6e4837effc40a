import pytest

from tests.importers.payloads import calls_in, fields, lines


def test_a_real_agents_history():
    pytest.importorskip("pydantic_ai")
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    attempts = [("find", '{"q":  "a"}'), ("find", '{"q": '), ("find", {"q": "boom"}), ("nope", None)]
    replies = iter([*([ToolCallPart(*attempt)] for attempt in attempts), [TextPart("Done.")]])
    agent = Agent(
        FunctionModel(lambda *_: ModelResponse(next(replies)), model_name="m"), instructions="Be brief.", retries=5
    )

    @agent.tool_plain
    def find(q: str) -> str:
        if q == "boom":
            raise ModelRetry("try later")
        return "found"

    calls = calls_in(agent.run_sync("Find a").all_messages_json().decode())
    assert fields(calls, "arguments", "recorded") == [
        ('{"q":  "a"}', "ran"),
        ('{"q": ', "refused"),
        ('{"q":"boom"}', "failed"),
        ("{}", "refused"),
    ]
    assert [fields(call.messages + call.closing, "text") for call in calls] == [
        ["Be brief.", "Find a"],
        [],
        [],
        ["Done."],
    ]
    assert calls[0].model == "m" and calls[0].time


def test_earlier_releases_and_built_in_tools():
    def part(kind, id, **more):
        return {"part_kind": kind, "tool_name": "find", "tool_call_id": id, **more}

    asked = [
        part("tool-call", "a", args={"args_json": "{}"}),
        part("tool-call", "b", args="{}"),
        part("builtin-tool-call", "c"),
    ]
    answered = [part("tool-return", "a", content=1), part("retry-prompt", "b", content=[{"type": "missing"}])]
    calls = calls_in(
        lines({"messages": [{"kind": "response", "parts": asked}, {"kind": "request", "parts": answered}]})
    )
    assert fields(calls, "arguments", "recorded") == [("{}", "ran"), ("{}", "refused")]
