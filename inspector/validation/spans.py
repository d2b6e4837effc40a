"""Find the characters behind a pointer, and lay JSON text out without changing any of its tokens."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from inspector.records import Span
from inspector.validation.parsing import Malformed, parse_arguments
from inspector.validation.pointers import join, unescape
from inspector.validation.tokens import STRING, TOKEN, walk


class Place(NamedTuple):
    value: Span
    key: Span | None  # None for the whole and for an array's item


class _Wanted(dict[str, "_Wanted"]):
    pointer: str | None = None


_KEY = re.compile(rf"[\s,]*+({STRING})\s*+:\s*+", re.DOTALL)
_GAP = re.compile(r"[\s,]*+")
# Only the end of a value is wanted, so numbers are not converted.
_read = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode


def locate(text: str, pointers: Iterable[str]) -> dict[str, Place]:
    """Place each pointer in one pass. Those that lead nowhere, or into broken text, are left out."""
    root = _Wanted()
    known = {"": root}
    for pointer in pointers:
        _branch(pointer, known).pointer = pointer
    places: dict[str, Place] = {}
    with suppress(ValueError, IndexError, RecursionError):
        _visit(text, len(text) - len(text.lstrip()), None, root, places)
    return places


def _branch(pointer: str, known: dict[str, _Wanted]) -> _Wanted:
    if pointer not in known:
        parent, _, part = pointer.rpartition("/")
        known[pointer] = _branch(parent, known)[unescape(part)] = _Wanted()
    return known[pointer]


def _visit(text: str, start: int, key: Span | None, wanted: _Wanted, places: dict[str, Place]) -> int:
    """Record the wanted places within the value at `start`, and return its end."""
    if not wanted or text[start] not in "{[":
        end = _read(text, start)[1]
    elif text[start] == "{":
        end = start + 1
        while member := _KEY.match(text, end):
            inner = wanted.get(json.loads(member[1]) if "\\" in member[1] else member[1][1:-1])
            at = member.end()
            end = _read(text, at)[1] if inner is None else _visit(text, at, member.span(1), inner, places)
        end = text.index("}", end) + 1
    else:
        end, index = start + 1, 0
        while (gap := _GAP.match(text, end)) and text[at := gap.end()] != "]":
            inner = wanted.get(str(index))
            end = _read(text, at)[1] if inner is None else _visit(text, at, None, inner, places)
            index += 1
        end = text.index("]", end) + 1
    if wanted.pointer is not None:
        places[wanted.pointer] = Place((start, end), key)
    return end


def pointer_at(text: str, offset: int) -> str:
    """The pointer of the argument at `offset`, also in unfinished text. Between members, it is their object's."""
    pointer: list[str | int] = []
    for role, token, path in walk(text):
        if token.start() > offset or (token.start() == offset and role in ("close", "mark")):
            break
        inside = token.start() < offset
        if role == "open" and inside and token[0] == "[":
            pointer = [*path, 0]
        elif token[0] == "," and path and isinstance(path[-1], str):
            pointer = path[:-1]
        else:
            pointer = path.copy()
    return join("", *pointer)


def indent(text: str) -> str:
    """Change the white space between tokens, and nothing else. Text that is not JSON is returned as it is."""
    try:
        parse_arguments(text)
    except Malformed as error:
        if error.faults[0].rule not in ("json.duplicate", "json.number"):
            return text
    pieces: list[str] = []
    depth, previous = 0, ""
    for token in TOKEN.findall(text):
        opened, closing = previous in ("{", "["), token in ("}", "]")
        depth += opened - closing
        if opened != closing or previous == ",":
            pieces.append("\n" + "  " * depth)
        pieces.append(": " if token == ":" else token)
        previous = token
    return "".join(pieces)
