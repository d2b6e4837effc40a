"""Clear the clean calls of one tool in bulk, so that only the others go through the whole pipeline."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from inspector.records import Call
from inspector.validation.parsing import plain_objects
from inspector.validation.rules.base import Check
from inspector.validation.schema.parts import Test


class Screen(NamedTuple):
    passes: Test
    rules: list[tuple[str, Check]]  # each on a top-level key

    def doubts(self, calls: Sequence[Call], contexts: Sequence[Mapping[str, Any]]) -> list[tuple[int, int]]:
        """For each call that may have a finding, the number of the test that it failed, and its position."""
        passes, objects = self.passes, plain_objects([call.arguments or "" for call in calls])
        found = [(int(value is not None), i) for i, value in enumerate(objects) if value is None or not passes(value)]
        for _, index in found:
            objects[index] = None
        for test, (key, check) in enumerate(self.rules, 2):
            for index, value in enumerate(objects):
                if value and key in value and check(value[key], contexts[index], calls[index].time):
                    found.append((test, index))
                    objects[index] = None
        return found
