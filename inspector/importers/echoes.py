"""Recognise a call when a later request repeats it as history.

Neither an id nor the arguments are a key: ids go missing, repeat and get rewritten, and distinct calls can be
alike. So a call is also known by its place, a hash of the user's messages and the calls that led up to it.
"""

import re
from functools import lru_cache
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from inspector.importers import limits
from inspector.importers.jsontext import decode_strictly
from inspector.importers.recent import Recent
from inspector.records import Call

Kept = TypeVar("Kept")

_COUNTER_ID = re.compile(r"(.*[\W_])?\d{1,6}|.{0,7}")  # call_0, functions.search:2: other conversations have it too
_ALIKE = 32  # the most calls remembered under one key
_CACHED_CHARS = 2_000
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


def is_telling(call_id: str | None) -> bool:
    """Whether an id looks as if no other conversation would have it."""
    return not _COUNTER_ID.fullmatch(call_id or "")


class Sighting(Struct, gc=False):
    """One appearance of a call."""

    id: str | None
    tool: str
    content: int  # the tool and the arguments, however they are spelled
    place: int
    prompt: int | None  # the user's latest message


class Trail:
    """Follows one exchange from its start, and says where each call stands in it."""

    def __init__(self, scope: str | None) -> None:
        self._scope = self._place = hash(scope)
        self._prompt: int | None = None

    def user_said(self, text: str) -> None:
        self._prompt = hash((self._scope, text))
        self._place = hash((self._place, text))

    def sight(self, call: Call) -> Sighting:
        text = call.arguments or "{}"
        content = hash((call.tool, _cached_meaning(text) if len(text) < _CACHED_CHARS else _meaning(text)))
        self._place = hash((self._place, content))
        return Sighting(call.id, call.tool, content, self._place, self._prompt)


def _meaning(arguments: str) -> int:
    try:
        return hash(_encode_sorted(decode_strictly(arguments)))
    except (ValueError, RecursionError):
        return hash(arguments)


_cached_meaning = lru_cache(maxsize=4096)(_meaning)


class _Known(Struct, Generic[Kept]):
    kept: Kept
    id: str | None
    prompt: int | None
    from_reply: bool
    last_request: int = 0  # the latest request to repeat it; 0 for none yet


class Echoes(Generic[Kept]):
    """The recent calls, each with whatever the caller keeps for it."""

    def __init__(self) -> None:
        self._index: Recent[int, list[_Known[Kept]]] = Recent(limits.REMEMBERED_CALLS * 5)
        self._request = 0

    def begin_request(self) -> None:
        """Each known call can be matched once in a request."""
        self._request += 1

    def remember(self, seen: Sighting, kept: Kept, *, from_reply: bool) -> None:
        known = _Known(kept, seen.id, seen.prompt, from_reply, 0 if from_reply else self._request)
        for key in _exact_keys(seen) + (_loose_keys(seen) if from_reply else _loose_keys(seen)[:1]):
            self._file(key, known)

    def recall(self, seen: Sighting) -> Kept | None:
        keys = _exact_keys(seen)
        known = self._in_place(keys[0]) or self._moved(keys[1], seen) or self._rewritten(seen)
        if known is None:
            return None
        known.last_request = self._request
        self._file(keys[0], known)
        self._file(keys[1], known)
        return known.kept

    def claim(self, seen: Sighting) -> Kept | None:
        """For a call in a reply: the same call, if a later request that repeats it was logged first."""
        for known in self._index.get(_loose_keys(seen)[0], ()):
            if not known.from_reply and seen.id in (None, known.id):
                known.from_reply = True
                return known.kept
        return None

    def _in_place(self, key: int) -> _Known[Kept] | None:
        """Of identical runs, the one that has not come back yet."""
        free = self._free(key)
        return next((known for known in free if not known.last_request), free[0]) if free else None

    def _moved(self, key: int, seen: Sighting) -> _Known[Kept] | None:
        """The same id and content, in a history that was trimmed or summarised."""
        telling = seen.prompt is None or is_telling(seen.id)
        free = self._free(key)
        return next((known for known in free if telling or known.from_reply or known.prompt == seen.prompt), None)

    def _rewritten(self, seen: Sighting) -> _Known[Kept] | None:
        """A client may give a call a new id, or repair its arguments, before it first sends it back."""
        return next((known for key in _loose_keys(seen) for known in self._free(key) if not known.last_request), None)

    def _free(self, key: int) -> list[_Known[Kept]]:
        return [known for known in self._index.get(key, ()) if known.last_request != self._request]

    def _file(self, key: int, known: _Known[Kept]) -> None:
        alike = self._index.get(key)
        if alike is None:
            alike = [known]
        elif alike[0] is not known:
            alike = [known, *(other for other in alike[:_ALIKE] if other is not known)]
        self._index.put(key, alike)


def _exact_keys(seen: Sighting) -> tuple[int, ...]:
    return hash((1, seen.place, seen.id)), hash((2, seen.content, seen.id))


def _loose_keys(seen: Sighting) -> tuple[int, ...]:
    by_id = (hash((3, seen.id, seen.tool, seen.prompt)),) if seen.id else ()
    return hash((4, seen.place)), *by_id, hash((5, seen.content))
