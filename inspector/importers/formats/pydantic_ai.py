"""Pydantic AI message histories."""

from inspector.importers.format import LIKELY, Format
from inspector.importers.frameworks import pydantic_ai
from inspector.importers.frameworks.histories import HistoryReader, holds
from inspector.importers.record import Record


def _score(record: Record) -> int:
    return LIKELY if holds(record.value, pydantic_ai.is_message) else 0


FORMAT = Format("pydantic-ai", "Pydantic AI message histories", _score, HistoryReader)
