"""The terminal report: each culprit underlined as a compiler would, then a summary."""

from collections.abc import Sequence
from typing import TextIO

from inspector.analysis.tally import Tally, most_first
from inspector.records import Finding, Judged, Problem
from inspector.reports.excerpts import excerpts
from inspector.reports.terminal import COLOURS, MARKS, Terminal
from inspector.reports.wording import UNCHECKED_BECAUSE, about, counted, summary
from inspector.reports.writer import MOST_FINDINGS, Writer
from inspector.text import cut, one_line


class Table(Writer):
    lists_all = False

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._terminal = Terminal(stream)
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
        for line, marks in excerpts(call.arguments or "", findings[:MOST_FINDINGS], terminal.width - 4):
            if line:
                self._quote(line)
            for carets, finding in marks:
                self._explain(carets, finding, "red" if finding in outcome.violations else "yellow")
        if len(findings) > MOST_FINDINGS:
            self._quote(f"and {counted(len(findings) - MOST_FINDINGS, 'more finding')}; --format jsonl has them all")
        terminal.say()

    def _explain(self, carets: str, finding: Finding, colour: str) -> None:
        terminal = self._terminal
        message = cut(one_line(finding.message), 500)
        label = f"{terminal.paint(finding.rule, colour, bold=True)}: {message}"
        indent = ""
        if carets and len(carets) + len(finding.rule) + len(message) + 7 <= terminal.width:
            self._quote(f"{terminal.paint(carets, colour)} {label}")
            indent = " " * (len(carets) + 1)
        else:
            if carets:
                self._quote(terminal.paint(carets, colour))
            self._quote(label)
        if finding.hint:
            hint = cut(one_line(finding.hint), 500)
            fits = len(indent) + len(hint) + 10 <= terminal.width
            self._quote(f"{indent if fits else ''}{terminal.paint('hint:', 'cyan')} {hint}")

    def _quote(self, line: str) -> None:
        self._terminal.say(f"  {self._terminal.paint('|', dim=True)} {line}")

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
