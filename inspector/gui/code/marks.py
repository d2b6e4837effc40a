"""The stretches of text that an editor points at."""

from typing import Literal, NamedTuple

from inspector.records import Finding, Outcome, Span

Tone = Literal["rejected", "unchecked", "mark"]


class Mark(NamedTuple):
    """An underline with a badge beside it or, in the tone `mark`, a highlighter's stroke."""

    span: Span
    label: str = ""
    tooltip: str = ""
    tone: Tone = "rejected"


def toned_findings(outcome: Outcome) -> list[tuple[Finding, Tone]]:
    violations: list[tuple[Finding, Tone]] = [(finding, "rejected") for finding in outcome.violations]
    return violations + [(finding, "unchecked") for finding in outcome.warnings]


def marks_of(outcome: Outcome) -> list[Mark]:
    """A mark for each finding that has characters to point at."""
    return [
        Mark(finding.span, finding.rule, f"{finding.rule}: {finding.message}\n{finding.hint or ''}".strip(), tone)
        for finding, tone in toned_findings(outcome)
        if finding.span
    ]


def line_span(text: str, line: int) -> Span:
    """The characters of a line, counted from 1, without its indentation."""
    *before, wanted = text.split("\n", line)[: max(line, 1)]
    start = sum(len(each) + 1 for each in before)
    return start + len(wanted) - len(wanted.lstrip()), start + len(wanted)
