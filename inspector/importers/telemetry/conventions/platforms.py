"""The attributes with which MLflow's, Langfuse's, LangSmith's and Logfire's own SDKs describe a span."""

from inspector.importers.jsontext import loads
from inspector.importers.telemetry.span import Kind, Span

_MLFLOW_KINDS: dict[str, Kind] = {"CHAT_MODEL": "model", "LLM": "model", "TOOL": "tool"}
LANGFUSE_KINDS: dict[str, Kind] = {"GENERATION": "model", "TOOL": "tool"}
LANGSMITH_KINDS: dict[str, Kind] = {"llm": "model", "tool": "tool"}


def read_mlflow(span: Span) -> None:
    """Every value is JSON text, even a name."""
    found = span.attributes = {key: _unquoted(key, value) for key, value in span.attributes.items()}
    if kind := _MLFLOW_KINDS.get(str(found.get("mlflow.spanType"))):
        span.mark(kind)
        span.offer(found.get("mlflow.spanInputs"), found.get("mlflow.spanOutputs"))
        span.definitions = span.definitions or found.get("mlflow.chat.tools")
        span.model = span.model or found.get("mlflow.llm.model") or found.get("model")
        span.call_id = span.call_id or found.get("tool_call_id")


def _unquoted(key: str, value: object) -> object:
    if key in ("mlflow.spanInputs", "mlflow.spanOutputs") or not isinstance(value, str):
        return None if value == "null" else value
    try:
        return loads(value) if value == "null" or value.startswith('"') else value
    except ValueError:
        return value


def read_langfuse(span: Span) -> None:
    found = span.attributes
    if kind := LANGFUSE_KINDS.get(str(found.get("langfuse.observation.type")).upper()):
        span.mark(kind)
        span.offer(found.get("langfuse.observation.input"), found.get("langfuse.observation.output"))
        span.model = span.model or found.get("langfuse.observation.model.name")


def read_langsmith(span: Span) -> None:
    span.mark(LANGSMITH_KINDS.get(str(span.attributes.get("langsmith.span.kind")).lower()))
    span.wraps_input = True


def read_logfire(span: Span) -> None:
    if "request_data" in span.attributes:
        span.mark("model")
        span.offer(span.attributes["request_data"], span.attributes.get("response_data"))
