"""What a logger's or recorder's own keys say about the payload beside them."""

from inspector.importers.times import parse_time
from inspector.importers.values import Json, as_name

_TIME_KEYS = (
    "timestamp",
    "time",
    "@timestamp",
    "ts",
    "asctime",
    "created_at",
    "startTime",
    "start_time",
    "recorded_at",
)
_IDENTITIES = {
    "user_id": "user_id",
    "userId": "user_id",
    "user": "user_id",
    "safety_identifier": "user_id",
    "session_id": "session_id",
    "sessionId": "session_id",
    "conversation_id": "conversation_id",
    "thread_id": "thread_id",
}
_IDENTITY_HOLDERS = ("metadata", "requestMetadata", "labels", "context", "extra")
_REQUEST_KEYS = ("custom_id", "request_id", "requestId", "req_id", "correlation_id")


def time_of(wrapper: Json) -> float | None:
    for key in _TIME_KEYS:
        if key in wrapper and (time := parse_time(wrapper[key])):
            return time
    return None


def identities(wrapper: Json) -> Json | None:
    """User and session ids, as context."""
    found: Json = {}
    for holder in (*(wrapper[key] for key in _IDENTITY_HOLDERS if key in wrapper), wrapper):
        if isinstance(holder, dict) and not holder.keys().isdisjoint(_IDENTITIES):
            found |= {name: holder[key] for key, name in reversed(_IDENTITIES.items()) if as_name(holder.get(key))}
    return found or None


def conversation_of(context: Json | None) -> str | None:
    return (
        as_name(context.get("conversation_id") or context.get("thread_id") or context.get("session_id"))
        if context
        else None
    )


def request_id_of(wrapper: Json) -> str | None:
    """What ties a request's line to its response's."""
    return next((as_name(wrapper[key]) for key in _REQUEST_KEYS if key in wrapper), None)
