"""What a statement does, wherever in its tree it does it."""

from collections.abc import Iterator

from sqlglot import Dialect, exp
from sqlglot.dialects.tsql import TSQL
from sqlglot.tokenizer_core import Token, TokenType

from inspector.validation.rules.sql.harmless import words
from inspector.validation.rules.sql.reading import UnreadableError

_WRITES: dict[type, str] = {exp.Insert: "insert", exp.Update: "update", exp.Delete: "delete", exp.Merge: "merge"}
_WRITE_TOKENS = {TokenType.INSERT, TokenType.UPDATE, TokenType.DELETE, TokenType.MERGE}
_OTHER_VERBS = words("""
    abort attach backup call checkpoint close cluster commit copy dbcc deallocate declare deny detach discard do exec
    execute explain export flush grant handler import install kill listen load lock notify optimize pragma prepare
    reconfigure reindex release rename replace reset restore revert revoke rollback savepoint show shutdown start unload
    unlock use vacuum waitfor
""")
# T-SQL needs no semicolon between statements, so what parses as an alias can be a statement of its own.
_TSQL_BARE_VERBS = words("""
    checkpoint commit exec execute kill reconfigure return revert rollback shutdown use
""")


def forbidden_words(tokens: list[Token], dialect: Dialect) -> str | None:
    """Words that no policy can allow, whether or not the parser can follow what they say."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before.token_type == TokenType.INTO and after.token_type == TokenType.STRING:
            return f"INTO {token.text.upper()}"  # MySQL's OUTFILE and DUMPFILE
    first = tokens[0]
    starts_statement = (
        first.token_type in dialect.parser_class.STATEMENT_PARSERS
        or first.token_type in dialect.tokenizer_class.COMMANDS
        or first.text.lower() in _OTHER_VERBS
    )
    return first.text.upper() if starts_statement and first.token_type not in _WRITE_TOKENS else None


def actions(tree: exp.Expr, dialect: Dialect) -> Iterator[tuple[str, str]]:
    """Each kind of statement that the policy must allow, with the words in the text that need it."""
    if isinstance(tree, exp.Query | exp.Values):
        yield "select", "SELECT"
    elif not isinstance(tree, exp.DML | exp.DDL | exp.Drop | exp.Alter | exp.Command):
        raise UnreadableError("it is not a statement")
    for node in tree.walk():
        if kind := _WRITES.get(type(node)):
            yield kind, kind.upper()
            if node.args.get("overwrite") or str(node.args.get("alternative")).upper() == "REPLACE":
                yield "delete", "an INSERT that replaces rows"
        elif isinstance(node, exp.OnConflict) and node.expressions:
            yield "update", "an INSERT that updates rows"
        elif isinstance(node, exp.When) and node.args["then"].name.upper() == "DELETE":
            yield "delete", "a MERGE that deletes rows"
        elif isinstance(node, exp.Lock):
            yield "update", "a SELECT that locks rows"
        elif isinstance(node, exp.Into | exp.Directory) or (isinstance(node, exp.Returning) and node.args.get("into")):
            yield "into", "writing a result INTO a table, file or variable"
        elif isinstance(node, exp.PropertyEQ) and isinstance(node.this, exp.Parameter):
            yield "set", "setting a variable"
        elif node.args.get("settings"):
            yield "set", "SETTINGS"
        elif isinstance(
            node, exp.DML | exp.DDL | exp.Drop | exp.Alter | exp.Command | exp.Describe | exp.Show | exp.Set
        ):
            yield node.key, node.name.upper() if isinstance(node, exp.Command) else node.key.upper()
        elif isinstance(dialect, TSQL) and _is_bare_verb(node):
            yield node.name.lower(), node.name.upper()


def _is_bare_verb(node: exp.Expr) -> bool:
    return isinstance(node, exp.Identifier) and not node.quoted and node.name.lower() in _TSQL_BARE_VERBS
