"""The Vercel AI SDK's `ai.*` attributes."""

from inspector.importers.telemetry.span import Span
from inspector.importers.values import as_list, first


def read(span: Span) -> None:
    found = span.attributes
    if "ai.toolCall.name" in found:
        span.mark("tool")
        span.tool, span.call_id = found["ai.toolCall.name"], found.get("ai.toolCall.id")
        arguments = first(found, "ai.toolCall.args", "ai.toolCall.input")
        span.offer(arguments, first(found, "ai.toolCall.result", "ai.toolCall.output"))
        return
    operation = str(found.get("ai.operationId") or span.name)
    if not operation.startswith(("ai.generate", "ai.stream")):
        return
    span.mark("model" if ".do" in operation else "agent")
    span.model = first(found, "ai.response.model", "ai.model.id")
    span.stop_reason = first(found, "ai.response.finishReason", "ai.finishReason")
    span.definitions = found.get("ai.prompt.tools") or span.definitions
    text = first(found, "ai.response.text", "ai.result.text")
    calls = as_list(span.record.decoded(first(found, "ai.response.toolCalls", "ai.result.toolCalls")))
    reply = {"role": "assistant", "content": [{"text": text}, *calls]} if text or calls else None
    span.offer(first(found, "ai.prompt.messages", "ai.prompt"), reply)
