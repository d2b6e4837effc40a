"""Read the clipboard. It may hold a call in a shape that is too plain to be recognised in a file."""

from contextlib import suppress

from inspector.importers.reading import read_text
from inspector.records import Call, Problem
from inspector.validation.parsing import Malformed, parse_arguments


def read_pasted(text: str) -> list[Call | Problem]:
    """Empty if the text is in a known format but holds no call."""
    with suppress(Malformed):
        value = parse_arguments(text)
        if isinstance(value, dict) and value.keys() == {"name", "arguments"}:
            text = f'{{"function_call": {text}}}'
    return list(read_text(text))
