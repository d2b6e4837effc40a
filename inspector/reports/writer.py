"""What an output format is."""

from collections.abc import Sequence
from typing import ClassVar, TextIO

from inspector.analysis.tally import Tally
from inspector.records import Judged, Problem

MOST_FINDINGS = 20
"""How many findings of one call the formats for people spell out."""


class Writer:
    """Takes calls in log order, then the totals. Its memory must not grow with the number of calls."""

    lists_all: ClassVar[bool] = True  # False: unless verdicts are named, only calls with something wrong are listed
    summarises: ClassVar[bool] = True  # the output itself gives the totals
    observes: ClassVar[bool] = False  # `observe` must see every call

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def observe(self, judged: Judged) -> None:
        """See a call, listed or not."""

    def write(self, judged: Judged) -> None:
        raise NotImplementedError

    def finish(self, tally: Tally, problems: Sequence[Problem]) -> None:
        """End the output. The tally covers every call, listed or not."""
