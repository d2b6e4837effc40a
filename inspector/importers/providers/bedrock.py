"""Amazon Bedrock's Converse API."""

from inspector.importers.exchange import Exchange
from inspector.importers.providers.dialect import Dialect, Place
from inspector.importers.providers.draft import Draft
from inspector.importers.providers.messages import read_block, read_message
from inspector.importers.record import Record
from inspector.importers.values import Json, as_dict, as_name, dig
from inspector.records import Call

_EVENTS = ("messageStart", "messageStop", "contentBlockStart", "contentBlockDelta", "contentBlockStop")


def _is_reply(body: Json) -> bool:
    return "stopReason" in body and isinstance(dig(body, "output", "message"), dict)


def _read_reply(body: Json, record: Record, position: str) -> Exchange:
    reply = read_message(body["output"]["message"], record, f"{position}output.message", "assistant")
    return Exchange(reply=reply, stop_reason=as_name(body["stopReason"]))


def _is_event(body: Json) -> bool:
    return not body.keys().isdisjoint(_EVENTS)


def _place_of(event: Json) -> Place:
    return "first" if event.get("messageStart") else "later"


def _add_event(draft: Draft, event: Json, record: Record) -> None:
    if start := as_dict(event.get("contentBlockStart")):
        call = read_block(as_dict(start.get("start")), record, "")
        if isinstance(call, Call):
            draft.open(as_name(start.get("contentBlockIndex")), call)
    elif block := as_dict(event.get("contentBlockDelta") or event.get("contentBlockStop")):
        draft.say(dig(block, "delta", "text"))
        if fragments := draft.by_key.get(as_name(block.get("contentBlockIndex"))):
            fragments.add(dig(block, "delta", "toolUse", "input"))
            fragments.closed = "delta" not in block
    elif stop := as_dict(event.get("messageStop")):
        draft.details.stop_reason, draft.finished = as_name(stop.get("stopReason")), True


DIALECT = Dialect(
    "bedrock",
    ("stopReason", *_EVENTS),
    _is_event,
    _add_event,
    place_of=_place_of,
    is_reply=_is_reply,
    read_reply=_read_reply,
)
