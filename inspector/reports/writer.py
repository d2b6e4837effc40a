"""What an output format is."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TextIO

from inspector.analysis.tally import Tally
from inspector.records import Judged, Problem
from inspector.validation.setup import Setup


class Writer:
    """Takes calls in log order, then the totals. Its memory must not grow with the number of calls."""

    lists_all: ClassVar[bool] = True  # False: unless verdicts are named, only calls with something wrong are listed
    summarises: ClassVar[bool] = True  # the output itself gives the totals
    observes: ClassVar[bool] = False  # `observe` must see every call

    def __init__(self, stream: TextIO, setup: Setup, *, strict: bool, mask: Callable[[str], str] | None) -> None:
        self.stream = stream
        self.setup = setup
        self.strict = strict
        self.mask = mask  # for names that do not come through `write`, if the output is redacted
        self.start()

    def start(self) -> None:
        """Prepare to write."""

    def observe(self, judged: Judged) -> None:
        """See a call, listed or not, before any redaction."""

    def choose(self, judged: Judged) -> Judged | None:
        """What to write for a listed call, before any redaction. None leaves it out."""
        return judged

    def write(self, judged: Judged) -> None:
        raise NotImplementedError

    def finish(self, tally: Tally, problems: Sequence[Problem]) -> None:
        """End the output. The tally covers every call, listed or not."""
