"""Parse SQL within limits, refusing text that a database might read differently from the parser."""

import logging
import re
from collections.abc import Iterator
from itertools import accumulate

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from inspector.validation.rules.sql.budget import OverBudget, limited_to
from inspector.validation.rules.values import shown

MAX_LENGTH = 100_000
MAX_NODES = 5000
MAX_CALLS = 650_000  # about twice what an ordinary query of MAX_NODES needs
MAX_DEPTH = 30  # the parser spends some twenty stack frames on each bracket

# Otherwise Python prints sqlglot's warnings, which quote the query, on the terminal.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())

# Space and comments that all databases skip alike: none nested, executable (/*! */) or ended by a bare CR.
_SKIPPED = re.compile(r"(?:[ \t\r\n\f]|(?:--|#|//)[^\r\n]*+(?:\r?\n|\Z)|/\*(?![!+]|M!)(?:(?!/\*|\*/).)*+\*/)*+", re.S)
_DEPTH = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}


class UnreadableError(Exception):
    """The text is not SQL with a single reading."""


def tokenize(text: str, dialect: Dialect) -> list[Token]:
    """The tokens, less any semicolons at the end."""
    if len(text) > MAX_LENGTH:
        raise UnreadableError(f"it is longer than {MAX_LENGTH:,} characters")
    if "\0" in text:
        raise UnreadableError("it holds a NUL character")
    try:
        tokens = dialect.tokenize(text)
    except TokenError as error:
        raise UnreadableError("a string, a quoted name or a comment is malformed or never closed") from error
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        tokens.pop()
    if not tokens:
        raise UnreadableError("it is empty")
    return tokens


def parse(text: str, tokens: list[Token], dialect: Dialect) -> exp.Expr:
    """The tree of one statement."""
    _require_one_reading(text, tokens, dialect)
    if max(accumulate(_DEPTH.get(token.token_type, 0) for token in tokens)) > MAX_DEPTH:
        raise UnreadableError(f"brackets are nested more than {MAX_DEPTH} deep")
    for token in tokens:
        # Comments steer sqlglot. Ours keeps each call as written: it would drop arguments that it has no place for.
        token.comments = [exp.SQLGLOT_ANONYMOUS] if token.token_type == TokenType.R_PAREN else []
    try:
        with limited_to(MAX_CALLS):
            (tree,) = dialect.parser(max_nodes=MAX_NODES).parse(tokens, text)
    except OverBudget:
        raise UnreadableError("it is too complex to judge") from None
    except ParseError as error:
        raise UnreadableError(_describe(error)) from error
    if tree is None or not any(tree.args.values()):
        raise UnreadableError("it is incomplete")
    if sum(token.token_type == TokenType.SELECT for token in tokens) > sum(1 for _ in tree.find_all(exp.Select)):
        raise UnreadableError("a subquery stands where the parser cannot judge it")
    return tree


def _describe(error: ParseError) -> str:
    if "Maximum number of AST nodes" in str(error):
        return f"it is too complex to judge (over {MAX_NODES:,} parts)"
    if not error.errors:
        return "it does not parse"
    first = error.errors[0]
    return (
        f"it does not parse at {shown(first['highlight'] or 'the end')} (line {first['line']}, column {first['col']})"
    )


def _require_one_reading(text: str, tokens: list[Token], dialect: Dialect) -> None:
    gaps = list(_gaps(text, tokens))
    if any(token.token_type == TokenType.HINT for token in tokens) or not all(map(_SKIPPED.fullmatch, gaps)):
        raise UnreadableError(
            "it has an executable, nested or unusual comment or space, which databases read differently"
        )
    if type(dialect) is Dialect and (construct := _dialect_specific(text, tokens, gaps)):
        raise UnreadableError(f"databases read {construct} differently, so the rule needs a dialect")


def _gaps(text: str, tokens: list[Token]) -> Iterator[str]:
    position = 0
    for token in tokens:
        if token.start > position:
            yield text[position : token.start]
        position = token.end + 1
    yield text[position:].replace(";", " ")


def _dialect_specific(text: str, tokens: list[Token], gaps: list[str]) -> str | None:
    """A construct that opens or closes a string or a comment in some databases and not in others."""
    if any(re.match(r"--+[^\s-]", comment) for gap in gaps for comment in re.findall(r"(?s)/\*.*?\*/|--[^\n]*", gap)):
        return "-- with no space after it"
    bracket_end = 0
    for token in tokens:
        written = text[token.start : token.end + 1]
        if written.endswith(("'", '"')):
            # ESCAPE '\' is safe as the last string: where the backslash escapes, the text does not parse.
            last = text.find(written[-1], token.end + 1) < 0
            if f"\\{written[-1]}" in (written[:-1] if last else written):
                return "a backslash before a quote"
            if text[token.start - 1 : token.start] in ("q", "Q"):
                return "q'...' quoting"
        elif re.search(r"[#`]|^\$(?![0-9]+$)", written):
            return shown(written)
        elif written == "[" and token.start >= bracket_end:
            bracket_end = text.find("]", token.start) % (len(text) + 1)  # the end of the text if there is none
            if re.search(r"['\"]|--|/\*", text[token.start : bracket_end]):
                return "quotes within [ ]"
    return None
