"""What the guard sends back to the model."""

from typing import Any

from msgspec import Struct
from pydantic_core import to_jsonable_python

from inspector.records import Outcome
from inspector.text import cut, to_json


class Reply(Struct, frozen=True):
    """`text` is for the model. `outcome` is for the server alone: its hints can name context values."""

    ok: bool
    text: str
    outcome: Outcome


def result_text(result: object) -> str:
    """A tool's result as text that UTF-8 can encode: a string as it is, bytes decoded, anything else as JSON."""
    if isinstance(result, str):
        return result if result.isascii() else result.encode(errors="backslashreplace").decode()
    if isinstance(result, bytes | bytearray):
        return result.decode(errors="backslashreplace")
    return to_json(to_jsonable_python(result, fallback=_plain, inf_nan_mode="strings"))


def _plain(value: Any) -> object:
    """Database rows and other mappings are not dicts, and their text can be a mere address."""
    return dict(value) if callable(getattr(value, "keys", None)) else str(value)


def within(text: str, limit: int) -> str:
    """At most `limit` characters, ending in a marker if any were dropped."""
    if len(text) <= limit:
        return text
    marker = f"\n[truncated: the result has {len(text):,} characters and the limit is {limit:,}]"
    return text[: limit - len(marker)] + marker if limit >= 2 * len(marker) else cut(text, limit)


def failure_text(kind: str, message: str, style: str) -> str:
    return to_json({"ok": False, "error": kind, "message": message}) if style == "json" else f"failed: {message}"
