"""Say why argument text is not JSON, and how it would read with that put right."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from inspector.text import to_json
from inspector.validation.parsing import Malformed, parse_arguments
from inspector.validation.tokens import STRING

_MOST_CAUSES = 4
_TOKEN_LIMIT = re.compile(r"length|max.?(output.?|completion.?)?tokens|model_length|context_window", re.IGNORECASE)
_STRINGS = re.compile(STRING + "?", re.DOTALL)
_FENCE = re.compile(r"```[a-zA-Z0-9]*+(.*?)(?:```\s*+[^`]*+)?\Z", re.DOTALL)
_PYTHON_TOKEN = re.compile(STRING + r"?|'((?:[^'\\]++|\\.)*+)'?|\b(True|False|None)\b", re.DOTALL)
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_END_OF_VALUE = re.compile(r'"(?=\s*+(?:,\s*+"[^"\n]{0,200}+"\s*+:|[\]}]\s*+(?:[,\]}]|\Z)))')


class _Trouble(NamedTuple):
    text: str
    offset: int
    cause: str  # in jiter's words

    @property
    def rest(self) -> str:
        return self.text[self.offset :]


_Diagnosis = tuple[str, str | None]  # the hint, and the text without this one fault


def syntax_hint(text: str, error: Malformed, stop_reason: str | None) -> _Diagnosis:
    """Each cause in turn, until the text parses or no repair is known."""
    if error.cause.startswith("EOF") and _TOKEN_LIMIT.search(stop_reason or ""):
        return f"The text was cut off by the token limit: the log records the stop reason {stop_reason}.", None
    hints: list[str] = []
    for _ in range(_MOST_CAUSES):
        span = error.faults[0].at
        trouble = _Trouble(text, span[0] if isinstance(span, tuple) else 0, error.cause)
        diagnosis = next(filter(None, (diagnose(trouble) for diagnose in _DIAGNOSES)), None)
        hint, repaired = diagnosis or (f"The parser stopped here: {error.cause}.", None)
        if hint not in hints and (diagnosis or not hints):
            hints.append(hint)
        if repaired is None or repaired == text:
            break
        try:
            parse_arguments(text := repaired)
        except Malformed as later:
            if (error := later).faults[0].rule != "json.syntax":
                break
        else:
            return " ".join(hints), text
    return " ".join(hints), None


def object_hint(value: Any) -> _Diagnosis:
    """Why JSON that is not an object may have been sent."""
    if value is None or value in ("", []):
        return "No arguments is written {}.", "{}"
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], dict):
            return "The object is wrapped in a list.", to_json(value[0])
        return "Arguments are passed by name in one object, not as a list.", None
    if not isinstance(value, str) or not value.lstrip('"\\ \r\n').startswith("{"):
        return 'A bare value was sent. Name it, as in {"name": value}.', None
    with suppress(Malformed):
        while isinstance(inner := parse_arguments(value), str):
            value = inner
    return "The object is double-encoded: it was serialised twice, and arrived inside a string.", value


def _outside_strings(pattern: str, replace: Callable[[str], str], text: str) -> str:
    tokens = re.compile(rf"{STRING}?|({pattern})", re.DOTALL)
    return tokens.sub(lambda token: token[0] if token[1] is None else replace(token[1]), text)


def _empty(trouble: _Trouble) -> _Diagnosis | None:
    if trouble.cause != "empty":
        return None
    return "The text is empty. No arguments is written {}; to allow empty text, set empty_arguments: object.", "{}"


def _surrogate(trouble: _Trouble) -> _Diagnosis | None:
    if trouble.cause != "lone surrogate":
        return None
    return "This is a lone surrogate: half of a character, often an emoji that was split in two.", None


def _cut_off(trouble: _Trouble) -> _Diagnosis | None:
    if not trouble.cause.startswith("EOF"):
        return None
    if "string" in trouble.cause and (end := re.search(r'\\"\s*+[\]}][\s\]}]*+\Z', trouble.text)):
        repaired = trouble.text[: end.start()] + "\\" + trouble.text[end.start() :]
        return "The last backslash escapes the closing quote. Double it.", repaired
    return "The text is cut off before its end. The usual causes are the token limit and a dropped stream.", None


def _wrapped(trouble: _Trouble) -> _Diagnosis | None:
    text = trouble.text
    if text[: trouble.offset].strip():
        return None
    if text.startswith("\ufeff"):
        return "The text starts with a byte order mark.", text[1:]
    start = text.find("{")
    if (fence := _FENCE.search(text)) and (start < 0 or fence.start() < start):
        return "The JSON is inside a Markdown code fence. Send it without the backticks.", fence[1].strip()
    if start > 0 and (end := text.rfind("}")) > start:
        return "There is other text around the JSON object. Send the object alone.", text[start : end + 1]
    return None


def _trailing(trouble: _Trouble) -> _Diagnosis | None:
    if trouble.cause != "trailing characters":
        return None
    first, rest = trouble.text[: trouble.offset].strip(), trouble.rest.strip()
    if first.startswith("{") and (second := rest.lstrip(", \r\n")).startswith("{"):
        hint = "Two JSON objects are glued together, as when a stream's chunks or parallel calls are concatenated."
        return hint, second if first in ("{}", second) else first if second == "{}" else None
    if not rest.strip("}] \r\n"):
        return "There is a closing bracket too many.", first
    if rest == ",":
        return "There is a trailing comma after the object.", first
    if rest.startswith(","):
        return "The object is closed too early, and more arguments follow it.", first[:-1] + rest
    return "There is other text after the JSON value. Send the object alone.", first if first[0] == "{" else None


def _python(trouble: _Trouble) -> _Diagnosis | None:
    if not trouble.rest.startswith(("'", *_PYTHON_WORDS)):
        return None

    def as_json(token: re.Match[str]) -> str:
        if token[1] is None:
            return _PYTHON_WORDS.get(token[0], token[0])
        swaps = {"\\'": "'", '"': '\\"'}
        return '"' + re.sub(r'\\.|"', lambda part: swaps.get(part[0], part[0]), token[1]) + '"'

    hint = "These are Python literals. JSON takes double quotes, and true, false and null."
    return hint, _PYTHON_TOKEN.sub(as_json, trouble.text)


def _trailing_comma(trouble: _Trouble) -> _Diagnosis | None:
    if trouble.cause != "trailing comma":
        return None
    repaired = _outside_strings(r",(?=\s*+[\]}])", lambda _: "", trouble.text)
    return "JSON allows no trailing comma before a closing bracket.", repaired


def _control_character(trouble: _Trouble) -> _Diagnosis | None:
    if not trouble.cause.startswith("control character"):
        return None
    character = trouble.rest[0]
    name = {"\n": "newline", "\r": "line break", "\t": "tab"}.get(character, "control character")
    escapes = {code: to_json(chr(code))[1:-1] for code in range(32)}
    repaired = _STRINGS.sub(lambda string: string[0].translate(escapes), trouble.text)
    return f"A string holds a raw {name}, which must be escaped as {escapes[ord(character)]}.", repaired


def _backslash(trouble: _Trouble) -> _Diagnosis | None:
    if trouble.rest.startswith('\\"') and trouble.cause != "invalid escape":
        hint = "The quotes are escaped with backslashes, as if the JSON had been encoded twice."
        try:
            return hint, json.loads(f'"{trouble.text}"')
        except ValueError:
            return hint, None
    if trouble.cause != "invalid escape":
        return None

    def doubled(string: re.Match[str]) -> str:
        valid = r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})'
        if "\\" not in re.sub(valid, "", string[0]):
            return string[0]
        if re.match(r'"(?:[A-Za-z]:|\.{1,2})\\', string[0]):  # in a path, \t and \n are slashes too
            valid = r'\\["\\]'
        return re.sub(rf"({valid})|\\(')|\\", lambda part: part[1] or part[2] or "\\\\", string[0])

    hint = "A backslash starts an escape in JSON, and this is not one. Double each backslash that is meant literally."
    return hint, _STRINGS.sub(doubled, trouble.text)


def _javascript(trouble: _Trouble) -> _Diagnosis | None:
    text, rest = trouble.text, trouble.rest
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments.", _outside_strings(r"(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z)", lambda _: "", text)
    if word := re.match(r"NaN|-?Infinity|undefined", rest):
        return f"{word[0]} is not a JSON value.", None
    if rest.startswith(("“", "”")):
        return "These are typographic quotes. JSON takes straight ones.", _outside_strings("[“”]", lambda _: '"', text)
    if trouble.cause == "key must be a string" and re.match(r"\w++\s*+:", rest):
        return "Keys must be in double quotes.", _outside_strings(r"\b\w++(?=\s*+:)", to_json, text)
    return None


def _quotes(trouble: _Trouble) -> _Diagnosis | None:
    text, before = trouble.text, trouble.text[: trouble.offset].rstrip()
    if trouble.cause == "key must be a string" and not re.match(r"'|\w++\s*+:|/[/*]|#|“", trouble.rest):
        before = before.removesuffix(",")  # the stray quote was followed by a comma
    elif not trouble.cause.startswith("expected `,`") or trouble.rest.startswith(("// ", "/* ")):
        return None
    if re.match(r'"[^"\n]*+"\s*+:', trouble.rest):
        return "A comma is missing before this key.", before + "," + text[len(before) :]
    if not before.endswith('"') or trouble.rest[0] in "]}":
        return None
    hint = 'A quote inside a string is not escaped, so the string ends early. Write it as \\".'
    end = _END_OF_VALUE.search(text, len(before))
    if end is None:
        return hint, None
    inner = re.sub(r'(\\.)|"', lambda part: part[1] or '\\"', text[len(before) - 1 : end.start()])
    return hint, before[:-1] + inner + text[end.start() :]


_DIAGNOSES = (
    _empty,
    _surrogate,
    _cut_off,
    _wrapped,
    _trailing,
    _trailing_comma,
    _control_character,
    _backslash,
    _quotes,
    _python,
    _javascript,
)
