"""Split JSON into the pieces that a page colours and underlines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers.data import JsonLexer
from pygments.token import Keyword, Name, Number, String

from inspector.records import Finding
from inspector.text import visible

LONGEST = 3000
_CONTEXT = 150
_LEXER: Lexer = JsonLexer()
_STYLES = ((Name.Tag, "key"), (String, "string"), (Number, "number"), (Keyword, "keyword"))


class Piece(NamedTuple):
    text: str
    style: str = ""
    marked: bool = False
    ending: Sequence[Finding] = ()  # those whose span ends here


def pieces(text: str, findings: Sequence[Finding] = ()) -> Iterator[Piece]:
    """A long text is shown only around its culprits."""
    spanned = [(finding.span, finding) for finding in findings if finding.span]
    done = 0
    for start, end in _parts(len(text), [span[0] for span, _ in spanned]):
        if start > done:
            yield Piece(f" … {start - done:,} characters … ", "gap")
        styles = {start: ""}
        if not start:  # the lexer cannot start in the middle
            for at, token, _ in _LEXER.get_tokens_unprocessed(text[:end]):
                styles[at] = next((style for kind, style in _STYLES if token[: len(kind)] == kind), "")
        style = ""
        edges = {end, *styles, *(edge for span, _ in spanned for edge in span if start < edge < end)}
        for left, right in pairwise(sorted(edges)):
            style = styles.get(left, style)
            over = [(span, finding) for span, finding in spanned if span[0] <= left < span[1]]
            ending = [finding for span, finding in over if min(span[1], end) == right]
            yield Piece(visible(text[left:right]), style, bool(over), ending)
        done = end
    if done < len(text):
        yield Piece(f" … {len(text) - done:,} characters …", "gap")


def _parts(length: int, culprits: list[int]) -> list[tuple[int, int]]:
    if length <= LONGEST:
        return [(0, length)]
    parts = [(0, 3 * _CONTEXT)]
    for culprit in sorted(culprits):
        start, end = culprit - _CONTEXT, min(culprit + 2 * _CONTEXT, length)
        if start <= parts[-1][1]:
            parts[-1] = (parts[-1][0], max(end, parts[-1][1]))
        else:
            parts.append((start, end))
    return parts
