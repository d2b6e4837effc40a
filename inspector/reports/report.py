"""A report in any format: counts every call, and writes those that were asked for."""

from collections.abc import Collection, Sequence
from importlib import import_module
from typing import TextIO

from inspector.analysis.tally import Tally
from inspector.records import Judged, Outcome, Problem
from inspector.reports.writer import Writer

FORMATS = {
    "table": "table.Table",
    "jsonl": "jsonl.JsonLines",
}
"""Each format's module and class, imported when it is used."""


class Report:
    """`only` names the verdicts to list. `redact` is None to mask nothing, else the arguments to mask as well."""

    def __init__(
        self, format: str, stream: TextIO, *, only: Collection[str] = (), redact: Sequence[str] | None = None
    ) -> None:
        module, name = FORMATS[format].split(".")
        self._writer: Writer = getattr(import_module(f"inspector.reports.{module}"), name)(stream)
        self._only = frozenset(only)
        self.tally = Tally()

    @property
    def summarises(self) -> bool:
        """Whether the output gives the totals. If not, the caller should say them somewhere else."""
        return self._writer.summarises

    @property
    def needs_clean_calls(self) -> bool:
        """If not, calls with no findings may be counted with `tally.add_accepted` and never added."""
        return self._writer.observes or self._lists(Outcome("accepted"))

    def _lists(self, outcome: Outcome) -> bool:
        if self._only:
            return outcome.verdict in self._only
        if self._writer.lists_all or outcome.violations:
            return True
        return any(not warning.rule.startswith("unchecked.") for warning in outcome.warnings)

    def add(self, judged: Judged) -> None:
        self.tally.add(judged.call.tool, judged.outcome)
        self._writer.observe(judged)
        if self._lists(judged.outcome):
            self._writer.write(judged)

    def finish(self, problems: Sequence[Problem] = ()) -> None:
        self._writer.finish(self.tally, problems)
