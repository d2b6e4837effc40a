"""Turn what a server hands the guard into a call exactly as a replay would read it back."""

from collections.abc import Mapping, Set
from enum import Enum
from time import time
from typing import Any

from inspector.records import Call, Toolset
from inspector.text import to_json


def call_of(
    tool: object,
    arguments: object,
    context: Mapping[str, Any] | None,
    trace: object,
    turn: object,
    call_id: object,
    toolset: Toolset | None,
) -> Call:
    text = arguments if isinstance(arguments, str) else _written(arguments)
    plain = {key: value if type(value) is str else _plain(value) for key, value in context.items()} if context else None
    return Call(str(tool), text, _label(call_id), _label(trace), _label(turn), time(), context=plain, toolset=toolset)


def _written(arguments: object) -> str | None:
    try:
        return to_json(dict(arguments) if isinstance(arguments, Mapping) else arguments)
    except (RecursionError, TypeError, ValueError):
        return None  # JSON cannot spell it, so it goes unchecked and is refused


def _label(given: object) -> str | None:
    return None if given is None else str(given) or None


def _plain(value: object) -> Any:
    """A context value as JSON. Any other object stands as its text, so that a cursor or a file is never read from."""
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, int | float) else str(value)
