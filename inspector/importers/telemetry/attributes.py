"""Attributes as one flat mapping, whichever way an exporter wrote them."""

import re
from typing import Any

from inspector.importers.values import Json, as_dict, as_list, dicts

_INDEX_DIGITS = 9
_INTEGER = re.compile(r"-?[0-9]{1,20}")


def read_attributes(listed: object) -> Json:
    """From a mapping, from OTLP's typed pairs or from Jaeger's tags."""
    if not isinstance(listed, list):
        return as_dict(listed)
    try:
        return {pair["key"]: pair["value"].get("stringValue") or plain(pair["value"]) for pair in listed}
    except (KeyError, AttributeError, TypeError):
        return {str(pair["key"]): plain(pair.get("value")) for pair in dicts(listed) if "key" in pair}


def plain(value: object) -> Any:
    """OTLP's `AnyValue` without its type tags. Any other value is left as it is."""
    if not isinstance(value, dict) or len(value) > 1:
        return value
    for tag, inner in value.items():
        if tag in ("intValue", "int_value"):
            return int(inner) if _INTEGER.fullmatch(str(inner)) else inner
        if tag in ("arrayValue", "array_value"):
            return [plain(item) for item in as_list(as_dict(inner).get("values"))]
        if tag in ("kvlistValue", "kvlist_value"):
            return read_attributes(dicts(as_dict(inner).get("values")))
        return inner if tag.endswith(("Value", "_value")) else value
    return None


def numbered(attributes: Json, prefix: str) -> dict[int, Json]:
    """A list that was flattened into `PREFIX0.key`, `PREFIX1.key` and so on, in order and by index."""
    items: dict[int, Json] = {}
    for key, value in attributes.items():
        if key.startswith(prefix):
            index, _, rest = key[len(prefix) :].partition(".")
            if index.isdecimal() and len(index) <= _INDEX_DIGITS:
                items.setdefault(int(index), {})[rest] = value
    return dict(sorted(items.items()))


def has_gaps(items: dict[int, Json]) -> bool:
    """An SDK drops a span's oldest attributes once it has too many, 128 by default."""
    return bool(items) and max(items) >= len(items)
