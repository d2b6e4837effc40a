"""Markdown, for a pull request or a ticket. Log text goes in code, where nothing renders, links or notifies."""

import re
from collections.abc import Iterable, Sequence

from inspector.analysis.tally import Tally, most_first
from inspector.records import Judged, Problem
from inspector.reports.excerpts import underlined
from inspector.reports.sections import Section
from inspector.reports.wording import UNCHECKED_BECAUSE, about, counted, summary
from inspector.reports.writer import Writer
from inspector.text import cut, one_line, visible

MOST_CALLS = 100
_TICKS = re.compile("`+")
_PLAIN = re.compile(r"[\d,.% :-]*")


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _TICKS.findall(text))])


def code(text: str) -> str:
    text = cut(one_line(text), 300)
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}\n"


def _cell(text: str) -> str:
    # Renderers disagree on a backslash before an escaped bar, so a bar is spelled as its JSON escape.
    return text if _PLAIN.fullmatch(text) else code(text.replace("|", "\\u007c"))


def section_markdown(section: Section) -> str:
    parts = [f"## {section.title}", section.note]
    if section.rows:
        alignment = ["--:" if at < section.figures else "---" for at in range(len(section.columns))]
        rows: list[Iterable[str]] = [section.columns, alignment, *(map(_cell, row) for row in section.shown)]
        parts += ["\n".join(f"| {' | '.join(row)} |" for row in rows), section.more]
    return "".join(f"{part}\n\n" for part in parts if part)


def call_markdown(judged: Judged) -> str:
    """One call with its findings and its refusal."""
    call, outcome = judged.call, judged.outcome
    parts = [f"### #{judged.n} {code(call.tool)}: {outcome.verdict}\n"]
    if whereabouts := about(call):
        parts.append(" · ".join(map(code, whereabouts)) + "\n")
    findings = outcome.violations + outcome.warnings
    lines = list(underlined(call.arguments, findings))
    if call.arguments and lines[0] != one_line(call.arguments):
        parts.append(_block(visible(cut(call.arguments, 4000)), "json"))
        lines = lines if findings else []
    if lines:
        parts.append(_block("\n".join(lines), "text"))
    if outcome.refusal:
        parts += ["The model receives:\n", _block(visible(outcome.refusal), "text")]
    return "\n".join(parts)


class Markdown(Writer):
    lists_all = False

    def start(self) -> None:
        self._calls: list[str] = []
        self._listed = 0

    def choose(self, judged: Judged) -> Judged | None:
        self._listed += 1
        return judged if self._listed <= MOST_CALLS else None

    def write(self, judged: Judged) -> None:
        self._calls.append(call_markdown(judged))

    def finish(self, tally: Tally, problems: Sequence[Problem]) -> None:
        self.stream.write(f"# Tool calls\n\n{summary(tally)}\n\n")
        faults = sorted(tally.faults.items(), key=lambda item: (-item[1], item[0]))
        rejections = [(f"{count:,}", *fault) for fault, count in faults if fault[1] not in UNCHECKED_BECAUSE]
        reasons = [(f"{count:,}", rule, UNCHECKED_BECAUSE.get(rule, "")) for rule, count in most_first(tally.reasons)]
        for section in (
            Section("Rejections", ("Calls", "Tool", "Rule", "Argument"), rejections),
            Section("Unchecked", ("Calls", "Reason", "Meaning"), reasons),
            Section("Could not be read", ("Problem",), [(str(problem),) for problem in problems], figures=0),
        ):
            if section.rows:
                self.stream.write(section_markdown(section))
        if self._calls:
            self.stream.write("## Calls\n\n" + "\n".join(self._calls))
        if self._listed > MOST_CALLS:
            self.stream.write(
                f"\nand {counted(self._listed - MOST_CALLS, 'more call')}; the jsonl format has them all\n"
            )
