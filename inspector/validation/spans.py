"""Find the characters behind a pointer, and lay JSON text out without changing any of its tokens."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from inspector.records import Span
from inspector.validation.parsing import Malformed, parse_arguments
from inspector.validation.pointers import join
from inspector.validation.tokens import STRING, TOKEN, walk


class Place(NamedTuple):
    value: Span
    key: Span | None  # None for the whole and for an array's item


# A member's key if it has one, and its value unless that is an object or array.
_MEMBER = re.compile(rf"[\s,]*+(?:({STRING})\s*+:\s*+)?(?:({STRING}|[^\s,\[\]{{}}]++)|(?=[\[{{]))", re.DOTALL)
# An object's opening, and then only whole strings and simple values.
_TOP_LEVEL = re.compile(r'\{(?:[^"{}\[\]]++|"[^"]*+")*+')
# Only the end of a value is wanted, so numbers are not converted.
_skip = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode


def locate(text: str, pointers: Iterable[str]) -> dict[str, Place]:
    """Place each pointer in one pass. Those that lead nowhere, or into broken text, are left out."""
    wanted = set(pointers)
    if len(wanted) == 1 and (place := _early_member(text, only := next(iter(wanted)))):
        return {only: place}
    passed_through: set[str] = set()
    for pointer in wanted:
        while pointer and (pointer := pointer.rpartition("/")[0]) not in passed_through:
            passed_through.add(pointer)
    places: dict[str, Place] = {}
    with suppress(ValueError, RecursionError):
        _visit(text, 0, None, wanted, passed_through, places)
    return places


def _early_member(text: str, pointer: str) -> Place | None:
    """The usual case, with no walk: a top-level argument with a simple value, and only such before it."""
    key = pointer[1:]
    start = text.find(f'"{key}"') if key.isidentifier() and "\\" not in text else -1
    if start < 0 or not _TOP_LEVEL.fullmatch(text, 0, start) or not (member := _MEMBER.match(text, start)):
        return None
    return Place(member.span(2), member.span(1)) if member[1] and member[2] else None


def _visit(
    text: str, end: int, parent: str | None, wanted: set[str], inside: set[str], places: dict[str, Place]
) -> int:
    """Record the wanted places among the members that follow `end`, and return where the last one ends."""
    index = 0
    while len(places) < len(wanted) and (member := _MEMBER.match(text, end)):
        key = member[1]
        if parent is None:
            pointer = ""
        elif key is None:
            pointer, index = f"{parent}/{index}", index + 1
        else:
            pointer = join(parent, json.loads(key) if "\\" in key else key[1:-1])
        start, end = member.span(2)
        if start < 0:
            start = member.end()
            if pointer not in inside:
                end = _skip(text, start)[1]
            else:
                end = _visit(text, start + 1, pointer, wanted, inside, places)
                if len(places) == len(wanted):
                    break
                end = text.index("}" if text[start] == "{" else "]", end) + 1
        if pointer in wanted:
            places[pointer] = Place((start, end), None if key is None else member.span(1))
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
