"""The body of a recorded HTTP message. Its headers may be stale, so the bytes alone decide how it is read."""

import io
from typing import Any

from inspector.importers import limits
from inspector.importers.containers.archives import decompressor
from inspector.importers.containers.eventstream import is_event_stream, read_frames
from inspector.importers.containers.json_records import JSON_START, JsonRecords
from inspector.importers.containers.sse import SSE_START, read_events
from inspector.importers.record import Record


class UnreadableBody(ValueError):
    pass


def read_body(body: object, record: Record) -> Any:
    """A JSON body decoded, or a streamed one as the list of its events, with its text kept in `record`.

    Anything else, such as a page or an image, gives None.
    """
    if isinstance(body, bytes):
        body = _inflated(body)
        text = "\n".join(read_frames(io.BytesIO(body))) if is_event_stream(body) else body.decode(errors="replace")
    elif isinstance(body, str):
        text = body
    else:
        return body
    text = text.lstrip("\ufeff \t\r\n")
    if (value := record.decoded(text)) is not text:
        return value
    stream = io.StringIO(text, newline=None)
    if SSE_START.match(text):
        items = list(read_events(stream, record.source))
    elif JSON_START.match(text):
        items = list(JsonRecords(stream, record.source))  # type: ignore[arg-type]
    else:
        return None
    events = [item for item in items if isinstance(item, Record)]
    if items and not events:
        raise UnreadableBody(getattr(items[0], "cause", ""))
    for event in events:
        record.evidence.absorb(event.evidence)
    return [event.value for event in events]


def _inflated(body: bytes) -> bytes:
    module = decompressor(body)
    if module is None:
        return body
    try:
        with module.open(io.BytesIO(body)) as stream:
            content: bytes = stream.read(limits.RECORD_CHARS + 1)
    except Exception as error:  # each decompressor has exceptions of its own
        raise UnreadableBody(f"it is compressed and damaged ({error})") from error
    if len(content) > limits.RECORD_CHARS:
        raise UnreadableBody(f"it inflates to more than {limits.RECORD_CHARS:,} bytes")
    return content
