"""How text and structures become SQLite values, and come back unchanged."""

import json
from functools import cache
from typing import Any, TypeVar, cast

import msgspec

from inspector.errors import InspectorError
from inspector.text import to_json

T = TypeVar("T")

_encode = msgspec.json.Encoder().encode
_decoder: Any = cache(msgspec.json.Decoder)


def to_cell(text: str | None) -> str | bytes | None:
    """SQLite's TEXT cannot hold a lone surrogate, and its functions stop at a NUL, so such text becomes a BLOB."""
    return text if text is None or is_plain(text) else text.encode(errors="surrogatepass")


def is_plain(text: str) -> bool:
    try:
        return "\0" not in text and (text.isascii() or bool(text.encode()))
    except UnicodeEncodeError:
        return False


def from_cell(cell: Any) -> Any:
    return cell.decode(errors="surrogatepass") if type(cell) is bytes else cell


def blob_contains(cell: bytes, text: str | bytes) -> bool:
    """An SQL function, for the text that SQLite's own cannot search. Letter case does not count."""
    return from_cell(text).casefold() in from_cell(cell).casefold()


def to_json_cell(value: object) -> str:
    try:
        return _encode(value).decode()
    except UnicodeEncodeError:  # msgspec neither writes nor reads a lone surrogate
        return to_json(msgspec.to_builtins(value))


def from_json_cell(cell: str, kind: type[T]) -> T:
    try:
        return cast(T, _decoder(kind).decode(cell))
    except msgspec.DecodeError:
        try:
            return msgspec.convert(json.loads(cell), kind)
        except (ValueError, msgspec.ValidationError) as error:
            raise InspectorError("the workspace is damaged; import the logs into a new one") from error
