"""Guess from an argument's name and values which kind of rule should guard it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from inspector.validation.parsing import Malformed, parse_arguments
from inspector.validation.pointers import split

LONGEST = 5000
"""A longer value is content, not a boundary."""
MOST = 0.8
"""The share of values that must agree."""

_URL = re.compile(r"[a-z][a-z0-9+.-]{1,20}://\S+", re.IGNORECASE)
_EMAIL = re.compile(r"[^\s@,;<>/:]+@[^\s@,;<>/:.]+(?:\.[^\s@,;<>/:.]+)+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?")
_SQL = re.compile(
    r"\s*\(?(?:select\s.*\bfrom\s|select\s+\d|with\s+\w+.*\bas\s*\(|insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s"
    r"|(?:create|drop|alter|truncate)\s+(?:table|index|view)\s)",
    re.IGNORECASE | re.DOTALL,
)
_PATH = re.compile(r"(?:\.{0,2}/|~/|[A-Za-z]:[\\/]|\.{1,2}\\)[^\n]*|[^\s/\\:]+[/\\]\S*\.[A-Za-z]\w{0,7}")
_FILE_NAME = re.compile(r"[^\n@:]{1,200}\.[A-Za-z]\w{0,7}")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

_PATH_NAMES = frozenset(("path", "filepath", "pathname", "filename", "dir", "directory", "directorie", "folder", "cwd"))
_FILE_NAMES = frozenset(("file", "attachment", "source", "src", "destination", "dest", "dst", "document"))
_CONTENT_NAMES = frozenset(("content", "text", "string", "str", "body", "code", "pattern", "message", "regex"))
_BY_NAME = {
    "url": ("url", "uri", "href"),
    "email": ("email",),
    "sql": ("sql",),
    "command": ("command", "cmd", "argv"),
    "owner": ("id",),
    "path": _PATH_NAMES,
}
_BY_FORMAT = {"uri": "url", "url": "url", "email": "email"}


def object_in(text: str | None) -> dict[str, Any] | None:
    """The arguments, unless they are malformed."""
    try:
        value = parse_arguments(text or "")
    except Malformed:
        return None
    return value if isinstance(value, dict) else None


def site_of(value: Any) -> str | None:
    """The domain of an address, or the scheme and host of a URL."""
    if not isinstance(value, str) or len(value) > LONGEST:
        return None
    if _URL.fullmatch(value):
        return "/".join(value.split("/")[:3])
    return value.partition("@")[2] if _EMAIL.fullmatch(value) else None


def name_words(pointer: str) -> list[str]:
    """The words of the argument's own name, in the singular: `/filePaths/*` gives file and path."""
    name = next((part for part in reversed(split(pointer)) if part != "*"), "")
    return [word.lower().removesuffix("s") for word in _WORDS.findall(name)] or [""]


def kind_by_name(pointer: str, format: object = None) -> str | None:
    """The rule that a name, or a schema's `format`, suggests by itself."""
    words = name_words(pointer)
    if words[-2:] == ["file", "name"]:
        return "path"
    by_name = next((kind for kind, names in _BY_NAME.items() if words[-1] in names), None)
    return _BY_FORMAT.get(str(format), by_name)


def kind_of(pointer: str, values: Sequence[Any]) -> str | None:
    """The rule that most of the values call for: path, url, email, date, sql, command or owner."""
    named, last_word = kind_by_name(pointer), name_words(pointer)[-1]
    values = [value for value in values if value not in (None, "")]
    if not values:
        return None
    if named == "owner":
        return named
    if last_word in _CONTENT_NAMES:
        return None
    kinds = Counter(_kind(value, named, last_word) for value in values)
    kind, count = kinds.most_common(1)[0]
    return kind if count >= MOST * len(values) or (kind and count == len(values) - 1 > 1) else None


def _kind(value: Any, named: str | None, last_word: str) -> str | None:
    if not isinstance(value, str) or len(value) > LONGEST:
        return None
    if _URL.fullmatch(value):
        return "url"
    if _EMAIL.fullmatch(value):
        return "email"
    if _DATE.fullmatch(value):
        return "date"
    if _SQL.match(value[:1000]):
        return "sql"
    if named == "command":
        return named
    if (named == "path" and "\n" not in value) or _PATH.fullmatch(value):
        return "path"
    return "path" if last_word in _FILE_NAMES and _FILE_NAME.fullmatch(value) else None
