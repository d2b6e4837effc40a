"""Invariant traces: OpenAI's messages, among which a call may stand by itself, with metadata ahead of them."""

from collections.abc import Iterable

from inspector.importers.exchange import Exchange
from inspector.importers.format import LIKELY, POSSIBLE, Format
from inspector.importers.providers.messages import read_messages
from inspector.importers.providers.traffic import TrafficReader
from inspector.importers.record import Record
from inspector.importers.values import Json, as_dict, dicts
from inspector.importers.wrappers import identities
from inspector.records import Call, Problem


def _is_bare_call(event: Json) -> bool:
    return event.get("type") == "function" and "role" not in event and "arguments" in as_dict(event.get("function"))


def _is_metadata(event: Json) -> bool:
    return event.keys() == {"metadata"} and isinstance(event["metadata"], dict)


def _score(record: Record) -> int:
    if any(map(_is_bare_call, dicts(record.value.get("messages")))):
        return LIKELY
    return POSSIBLE if _is_bare_call(record.value) or _is_metadata(record.value) else 0


def _as_message(event: Json) -> Json:
    return {"role": "assistant", "tool_calls": [event]} if _is_bare_call(event) else event


class _Reader:
    def __init__(self) -> None:
        self._traffic = TrafficReader()
        self._identities: tuple[int, Json | None] = (0, None)  # of the list that the metadata opened

    def feed(self, record: Record) -> Iterable[Call | Problem]:
        event = record.value
        if _is_metadata(event):
            self._identities = (record.group, identities(event))
            return ()
        if record.group == self._identities[0]:
            record.known = record.known or self._identities[1]
        if isinstance(event.get("messages"), list) and event.keys().isdisjoint(("model", "tools")):
            events = read_messages([_as_message(each) for each in dicts(event["messages"])], record, "messages")
            return self._traffic.conversations.add(Exchange(history=events, context=identities(event), standalone=True))
        record.value = _as_message(event)
        return self._traffic.feed(record)

    def finish(self) -> Iterable[Call | Problem]:
        return self._traffic.finish()


FORMAT = Format("invariant", "Invariant traces and Explorer data sets", _score, _Reader)
