"""Read the clipboard, which often holds one call cut out of the message that it came in."""

from inspector.importers.reading import read_text
from inspector.records import Call, Problem
from inspector.validation.parsing import Malformed, parse_arguments


def read_pasted(text: str) -> list[Call | Problem]:
    """Empty if the text is in a known format but holds no call."""
    key = _place_in_message(text)
    return list(read_text(f'{{"role": "assistant", "{key}": {_as_list(text)}}}' if key else text))


def _as_list(text: str) -> str:
    return text if text.lstrip().startswith("[") else f"[{text}]"


def _place_in_message(text: str) -> str | None:
    """Where a lone call, or a list of them, would stand. Only shapes that arguments are unlikely to have count."""
    try:
        value = parse_arguments(text)
    except Malformed:
        return None
    for piece in value if isinstance(value, list) else [value]:
        if not isinstance(piece, dict):
            continue
        if piece.get("type") == "tool_use" or piece.keys() & {"functionCall", "toolUse"}:
            return "content"
        function = piece.get("function", piece)
        if isinstance(function, dict) and "name" in function and "arguments" in function and "call_id" not in piece:
            return "tool_calls" if function is not piece or piece.keys() <= {"name", "arguments", "id"} else None
    return None
