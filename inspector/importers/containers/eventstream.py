"""The binary frames in which AWS streams a reply."""

import re
import struct
import zlib
from collections.abc import Iterator
from io import BufferedIOBase

from inspector.importers import limits

_PRELUDE = struct.Struct(">III")  # the frame's length, its headers' length, and their checksum
_CHECKSUM_BYTES = 4
_EVENT_TYPE = re.compile(rb"\x0b:event-type\x07\x00(.)", re.DOTALL)  # name, "is text", length


def is_event_stream(head: bytes) -> bool:
    return len(head) >= _PRELUDE.size and zlib.crc32(head[:8]) == _PRELUDE.unpack_from(head)[2]


def read_frames(stream: BufferedIOBase) -> Iterator[str]:
    """Each event as the JSON that an AWS SDK would give for it. A frame that is cut off ends the stream."""
    while is_event_stream(prelude := stream.read(_PRELUDE.size)):
        length, headers_length, _ = _PRELUDE.unpack(prelude)
        if not _PRELUDE.size < length < limits.RECORD_CHARS:
            return
        frame = stream.read(length - _PRELUDE.size)
        if len(frame) < length - _PRELUDE.size:
            return
        if found := _EVENT_TYPE.search(frame, 0, headers_length):
            name = frame[found.end() : found.end() + found[1][0]]
            yield (b'{"%s": %s}' % (name, frame[headers_length:-_CHECKSUM_BYTES])).decode(errors="surrogateescape")
