"""Google's Agent Development Kit, which records Gemini's bodies whatever the model."""

from inspector.importers.telemetry.span import Span

_EMPTY = (None, "{}", "N/A", "<not serializable>")  # it writes every attribute on every kind of span


def read(span: Span) -> None:
    request, reply, arguments, result = (
        span.attributes.get(f"gcp.vertex.agent.{key}")
        for key in ("llm_request", "llm_response", "tool_call_args", "tool_response")
    )
    if request not in _EMPTY or reply not in _EMPTY:
        span.mark("model")
        span.offer(request, reply)
    elif span.kind == "tool" or span.name.startswith(("execute_tool ", "tool_call [")):
        span.mark("tool")
        if arguments not in _EMPTY or result not in _EMPTY:  # both are `{}` when content is not being captured
            span.offer(arguments, result)
