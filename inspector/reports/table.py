"""The terminal report: each culprit underlined as a compiler would, then a summary."""

from collections.abc import Sequence

from inspector.analysis.tally import Tally, most_first
from inspector.records import Judged, Problem
from inspector.reports.excerpts import underlined
from inspector.reports.terminal import COLOURS, MARKS, Terminal
from inspector.reports.wording import UNCHECKED_BECAUSE, about, counted, summary
from inspector.reports.writer import Writer
from inspector.text import cut, one_line


class Table(Writer):
    lists_all = False

    def start(self) -> None:
        self._terminal = Terminal(self.stream)
        self._gap = True  # nothing stands directly above the next line

    def write(self, judged: Judged) -> None:
        terminal, call, outcome = self._terminal, judged.call, judged.outcome
        verdict = terminal.paint(f"{MARKS[outcome.verdict]} {outcome.verdict}", COLOURS[outcome.verdict], bold=True)
        tool = cut(one_line(call.tool), 60)
        title = f"{verdict} #{judged.n} {terminal.paint(tool, bold=True)}"
        findings = outcome.violations + outcome.warnings
        if not findings:
            room = max(terminal.width - len(tool) - 24, 20)
            terminal.say(f"{title}  {cut(one_line((call.arguments or '')[: room + 1]), room)}")
            self._gap = False
            return
        self._separate()
        terminal.say(f"{title}  {terminal.paint(cut(one_line(', '.join(about(call))), 400), dim=True)}".rstrip())
        terminal.quote(underlined(call.arguments, findings, terminal.width - 4, terminal.paint))

    def _separate(self) -> None:
        if not self._gap:
            self._terminal.say()
        self._gap = True

    def finish(self, tally: Tally, problems: Sequence[Problem]) -> None:
        terminal = self._terminal
        self._separate()
        terminal.say(terminal.paint(summary(tally), bold=True))
        counts = most_first(tally.rules) + most_first(tally.reasons)
        terminal.columns([(f"{count:,}", rule, UNCHECKED_BECAUSE.get(rule, "")) for rule, count in counts])
        if problems:
            terminal.say(terminal.paint(f"{counted(len(problems), 'part')} of the input could not be read", "red"))
