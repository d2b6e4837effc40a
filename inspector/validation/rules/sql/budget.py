"""Give sqlglot's parser a number of steps.

Its own `max_nodes` misses backtracking that builds no node: 28 nested STRUCT( would take years. All backtracking moves
through the tokens, and a count of those moves, unlike a clock, gives the same verdict on every machine.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from sqlglot import Dialect, Parser


class OverBudgetError(Exception):
    """Not a `ParseError`, which sqlglot would take for a failed guess and carry on."""


def limited_parser(dialect: Dialect, *, steps: int, nodes: int) -> Parser:
    try:
        return _counting(dialect.parser_class)(steps, dialect=dialect, max_nodes=nodes)
    except TypeError:  # the classes of sqlglot's optional compiled build cannot be extended
        return dialect.parser(max_nodes=nodes)


@cache
def _counting(base: Any) -> Callable[..., Parser]:
    class Counting(base):  # type: ignore[misc]
        def __init__(self, steps: int, **settings: Any) -> None:
            super().__init__(**settings)
            self._steps_left = steps

        def _advance(self, times: int = 1) -> None:
            self._steps_left -= 1
            if self._steps_left < 0:
                raise OverBudgetError
            super()._advance(times)

    return Counting
