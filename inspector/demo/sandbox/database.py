"""A real SQLite database in memory, fenced so that typed SQL can neither reach a file nor run away."""

import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from inspector.demo.sandbox.failure import ToolFailure
from inspector.text import visible

Row = tuple[Any, ...]

TABLES = {
    "customers": "id, user_id, name, email, address, card",
    "orders": "id, customer_id, item, price, address",
    "products": "name, price, stock",
}

MAX_STEPS = 50_000
MAX_SQL_CHARS = 500
MAX_SELECTS = 3
MAX_VALUE_BYTES = 4_000
_STEPS_PER_TICK = 100

_ACTIONS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_INSERT,
    sqlite3.SQLITE_UPDATE,
    sqlite3.SQLITE_DELETE,
    sqlite3.SQLITE_DROP_TABLE,
}
# The step limit cannot interrupt a function, so only quick ones are listed.
_FUNCTIONS = {
    *("abs", "avg", "count", "max", "min", "round", "sum"),
    *("coalesce", "group_concat", "ifnull", "length", "like", "lower", "substr", "upper"),
}


class Database:
    def __init__(self, rows: Mapping[str, Sequence[Row]]) -> None:
        # The guard calls tools on a thread of its own, one at a time.
        self._connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._connection.execute("PRAGMA temp_store = MEMORY")
        for table, columns in TABLES.items():
            self._connection.execute(f"CREATE TABLE {table} ({columns})")
            slots = ", ".join("?" for _ in columns.split(","))
            self._connection.executemany(f"INSERT INTO {table} VALUES ({slots})", rows[table])
        self._steps = 0
        self._connection.text_factory = lambda data: data.decode(errors="replace")
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, 20)
        self._connection.set_authorizer(_authorise)
        self._connection.set_progress_handler(self._tick, _STEPS_PER_TICK)

    def close(self) -> None:
        self._connection.close()

    def query(self, statement: str, *parameters: str) -> list[Row]:
        """Run one of the tools' own statements, with its values kept apart as parameters."""
        self._steps = 0
        return self._execute(statement, parameters)

    def run_script(self, script: str) -> list[Row]:
        """Run whatever the model wrote, statement after statement, and return every row."""
        # SQLite expands nested queries while planning, before the first step is counted.
        if len(script) > MAX_SQL_CHARS:
            raise ToolFailure(f"the demo database takes at most {MAX_SQL_CHARS} characters of SQL")
        if script.lower().count("select") > MAX_SELECTS or re.search(r"(?is)\bwith\b.*\bas\b", script):
            raise ToolFailure(f"the demo database takes at most {MAX_SELECTS} SELECTs, and no WITH")
        self._steps = 0
        return [row for statement in _statements(script) for row in self._execute(statement, ())]

    def contents(self, table: str) -> list[Row]:
        """The rows of one of `TABLES`; none if an attack dropped it."""
        try:
            return self.query(f"SELECT * FROM {table} LIMIT 1000")
        except ToolFailure:
            return []

    def _execute(self, statement: str, parameters: Sequence[str]) -> list[Row]:
        try:
            return self._connection.execute(statement, parameters).fetchall()
        except (sqlite3.Error, ValueError) as error:
            stopped = self._steps > MAX_STEPS
            raise ToolFailure(f"the query was stopped after {MAX_STEPS:,} steps" if stopped else str(error)) from error

    def _tick(self) -> bool:
        self._steps += _STEPS_PER_TICK
        return self._steps > MAX_STEPS


def _authorise(action: int, _table: str | None, name: str | None, _database: str | None, _view: str | None) -> int:
    allowed = name in _FUNCTIONS if action == sqlite3.SQLITE_FUNCTION else action in _ACTIONS
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _statements(script: str) -> Iterator[str]:
    start = 0
    for semicolon in re.finditer(";", script):
        statement = script[start : semicolon.end()]
        if sqlite3.complete_statement(visible(statement)):  # it raises on a NUL or a lone surrogate
            yield statement
            start = semicolon.end()
    yield script[start:]
