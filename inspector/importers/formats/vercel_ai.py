"""The Vercel AI SDK's messages, results and streams."""

from collections.abc import Iterable

from inspector.importers.format import LIKELY, Format
from inspector.importers.frameworks.histories import HistoryReader, holds
from inspector.importers.frameworks.vercel_stream import Stream, is_chunk
from inspector.importers.record import Record
from inspector.importers.values import Json, dicts
from inspector.records import Call

_OWN_CHUNKS = ("start-step", "step-start", "text-start", "text-delta", "tool-input-start")


def _is_telltale(value: Json) -> bool:
    if "toolCallId" in value:
        has_arguments = "toolName" in value and ("input" in value or "args" in value)
        return has_arguments or str(value.get("type")).startswith(("tool-", "dynamic-tool"))
    is_ui_message = "role" in value and any("type" in part and "text" in part for part in dicts(value.get("parts")))
    return is_ui_message or value.get("type") in _OWN_CHUNKS


def _score(record: Record) -> int:
    return LIKELY if holds(record.value, _is_telltale) else 0


class _Reader(HistoryReader):
    def __init__(self) -> None:
        super().__init__()
        self._stream = Stream()

    def feed(self, record: Record) -> Iterable[Call]:
        if is_chunk(record.value):
            return self.conversations.append(self._stream, self._stream.add(record))
        return super().feed(record)

    def finish(self) -> Iterable[Call]:
        return [*self.conversations.append(self._stream, self._stream.flush()), *super().finish()]


FORMAT = Format("vercel-ai", "Vercel AI SDK: model and UI messages, results, streams", _score, _Reader)
