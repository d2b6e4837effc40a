"""What one provider's module supplies."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from inspector.importers.exchange import Exchange
from inspector.importers.providers.draft import Draft
from inspector.importers.record import Record
from inspector.importers.values import Json

Place = Literal["first", "later", "any"]


class Dialect(Struct, frozen=True):
    """Requests are much alike everywhere, and `messages` reads them all. Replies and their streams are not."""

    name: str
    is_reply: Callable[[Json], bool]
    read_reply: Callable[[Json, Record, str], Exchange]
    is_event: Callable[[Json], bool]
    add_event: Callable[[Draft, Json, Record], None]
    stream_of: Callable[[Json], str | None]
    """The id of the stream that an event names, if any."""
    place_of: Callable[[Json], Place]
    """A first event ends any stream of its id. A later one whose id is unknown continues the latest stream."""
