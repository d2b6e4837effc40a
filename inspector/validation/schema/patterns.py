"""Patterns run in linear time where they can. The others run on a backtracking engine, against a clock."""

import re
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import jsonschema_rs

from inspector.validation.schema.document import BadSchema

LINEAR = jsonschema_rs.RegexOptions()
SECONDS_A_CALL = 0.5

_PIECE = re.compile(r"\[\^\]|\[(?:[^\]\\]|\\.)*+\]|\\k<|\\.|\$", re.DOTALL)
_IN_PYTHON = {"$": r"\Z", "[^]": r"[\s\S]", r"\k<": r"\g<"}  # Python's $ would admit a trailing newline


class _Clock(threading.local):
    left = SECONDS_A_CALL
    too_slow: str | None = None

    def restart(self) -> None:
        self.left, self.too_slow = SECONDS_A_CALL, None


clock = _Clock()


@lru_cache(maxsize=1024)
def linear(pattern: str) -> Callable[[str], bool] | None:
    """The pattern's test, unless it needs backtracking."""
    try:
        return jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=LINEAR).is_valid
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def matcher(pattern: str) -> Callable[[str], bool]:
    """A test that, when out of time, answers no and names the pattern on `clock`."""
    if test := linear(pattern):
        return test
    import regex

    try:
        translated = _PIECE.sub(lambda piece: _IN_PYTHON.get(piece[0], piece[0]), pattern)
        search = regex.compile(translated, 0 if r"\p" in pattern.lower() else regex.ASCII).search
    except (regex.error, OverflowError) as error:
        raise BadSchema(f"the pattern {pattern} is not a regular expression ({error})") from None

    def timed(text: str) -> bool:
        if clock.too_slow is None:
            start = time.thread_time()
            try:
                return search(text, timeout=max(clock.left, 0.001)) is not None
            except (TimeoutError, MemoryError):
                clock.too_slow = pattern
            finally:
                clock.left -= time.thread_time() - start
                if clock.left <= 0:
                    clock.too_slow = pattern
        return False

    return timed


class TimedPattern:
    """Stands in for jsonschema-rs's `pattern` keyword."""

    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]) -> None:
        self._matches = matcher(value)

    def validate(self, instance: Any) -> None:
        if isinstance(instance, str) and not self._matches(instance):
            raise ValueError("no match")
