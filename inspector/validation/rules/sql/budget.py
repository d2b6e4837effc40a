"""Stop sqlglot after a fixed amount of work.

Its own `max_nodes` misses some backtracking: 28 nested STRUCT( would take years. Counting function calls covers every
such path and, unlike a clock, gives the same verdict on every machine.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from types import FrameType


class OverBudget(BaseException):
    """Not an `Exception`, which sqlglot could take for a failed guess and carry on."""


@contextmanager
def limited_to(calls: int) -> Iterator[None]:
    """Raise `OverBudget` in this thread once it has made that many Python calls."""

    def count(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls -= 1
        # Python ignores an exception raised while it closes a generator or finalises someone else's object.
        if calls < 0 and not frame.f_code.co_flags & CO_GENERATOR and "sqlglot" in frame.f_code.co_filename:
            raise OverBudget

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)
