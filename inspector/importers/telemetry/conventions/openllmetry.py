"""OpenLLMetry's numbered prompts and completions, and Traceloop's entities."""

from inspector.importers.telemetry.attributes import has_gaps, numbered
from inspector.importers.telemetry.span import Span
from inspector.importers.values import Json, first


def read(span: Span) -> None:
    found = span.attributes
    if found.get("traceloop.span.kind") == "tool":
        span.mark("tool")
        span.tool = span.tool or found.get("traceloop.entity.name")
        span.offer(found.get("traceloop.entity.input"), found.get("traceloop.entity.output"))
        return
    span.offer(found.get("gen_ai.prompt"), found.get("gen_ai.completion"))
    if "gen_ai.completion" in found and "langsmith.span.kind" not in found:  # which writes it on chains too
        span.mark("model")
    asked, answered = (
        [_message(item) for item in numbered(found, f"gen_ai.{side}.").values()] for side in ("prompt", "completion")
    )
    if asked or answered:
        span.mark("model")
        span.offer(asked or None, answered or None)
    if functions := numbered(found, "llm.request.functions."):
        span.definitions = [
            {
                "name": function.get("name"),
                "description": function.get("description"),
                "parameters": first(function, "parameters", "input_schema", "arguments"),
            }
            for function in functions.values()
        ]
        span.partial = span.partial or has_gaps(functions) or not all("name" in each for each in functions.values())


def _message(item: Json) -> Json:
    calls = [
        {
            "id": call.get("id"),
            "name": first(call, "name", "function.name"),
            "arguments": first(call, "arguments", "function.arguments"),
        }
        for call in numbered(item, "tool_calls.").values()
    ]
    if "function_call.name" in item:
        calls.append({"name": item["function_call.name"], "arguments": item.get("function_call.arguments")})
    message = {key: item[key] for key in ("role", "tool_call_id", "finish_reason") if key in item}
    silent = item.get("content") in ('""', "null") or item.get("role") == "thinking"
    return message | {"content": None if silent else item.get("content"), "tool_calls": calls}
