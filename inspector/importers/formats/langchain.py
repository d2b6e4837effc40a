"""LangChain messages and LangGraph states, checkpoints and updates."""

from inspector.importers.format import LIKELY, Format
from inspector.importers.frameworks import langchain
from inspector.importers.frameworks.histories import HistoryReader, holds
from inspector.importers.record import Record
from inspector.importers.values import Json


def _is_telltale(value: Json) -> bool:
    """Other programs also write `type: system` or `type: tool` beside some content."""
    opened = langchain.opened(value)
    return opened is not None and (value.get("type") in ("human", "ai", "constructor") or opened[0] == "assistant")


def _score(record: Record) -> int:
    return LIKELY if holds(record.value, _is_telltale) else 0


FORMAT = Format("langchain", "LangChain messages; LangGraph states, checkpoints and updates", _score, HistoryReader)
