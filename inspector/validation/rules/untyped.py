"""Context values that were given as bare text, where 42 may mean the string or the integer.

Such a value is the list of both readings. That is plain JSON, so it survives workspaces, workers and exports, and
`owner` takes either reading as it would from any list.
"""

import re
from typing import Any

from inspector.text import to_json


def readings(text: str) -> list[str | int]:
    return [text, int(text)] if re.fullmatch("0|-?[1-9][0-9]{0,99}", text) else [text]


def as_text(value: Any) -> Any:
    """An untyped value as it was written, and any other unchanged."""
    return value[0] if _is_untyped(value) else value


def as_declared(value: Any, schema: object) -> Any:
    """An untyped value in the reading that its schema mentions, and any other unchanged."""
    if not _is_untyped(value):
        return value
    return value[0] if '"string"' in to_json(schema) else value[1]


def _is_untyped(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and value == readings(value[0])
