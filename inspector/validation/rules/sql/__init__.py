"""The sql rule. sqlglot is slow to import, so it is not loaded until a query has to be judged."""

from inspector.validation.rules.sql.rule import SqlRule

__all__ = ["SqlRule"]
