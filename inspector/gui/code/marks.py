"""The stretches of text that an editor points at."""

from typing import Literal, NamedTuple

from inspector.records import Finding, Outcome, Span

Tone = Literal["rejected", "unchecked", "mark"]

MARK_LIMIT = 200


class Mark(NamedTuple):
    """An underline with a badge beside it or, in the tone `mark`, a highlighter's stroke."""

    span: Span
    label: str = ""
    tooltip: str = ""
    tone: Tone = "rejected"


def toned_findings(outcome: Outcome, limit: int) -> list[tuple[Finding, Tone]]:
    violations: list[tuple[Finding, Tone]] = [(finding, "rejected") for finding in outcome.violations[:limit]]
    return violations + [(finding, "unchecked") for finding in outcome.warnings[: limit - len(violations)]]


def marks_of(outcome: Outcome, limit: int = MARK_LIMIT) -> list[Mark]:
    """A mark for each finding that has characters to point at."""
    marks = []
    for finding, tone in toned_findings(outcome, limit):
        if finding.span:
            start, end = finding.span
            # What is there is not at fault when an argument is missing, so only its object's brace is marked.
            end = start + 1 if finding.rule == "schema.required" else end
            tooltip = f"{finding.rule}: {finding.message}\n{finding.hint or ''}".strip()
            marks.append(Mark((start, end), finding.rule, tooltip, tone))
    return marks


def line_span(text: str, line: int) -> Span:
    """The characters of a line, counted from 1, without its indentation."""
    *before, wanted = text.split("\n", line)[: max(line, 1)]
    start = sum(len(each) + 1 for each in before)
    return start + len(wanted) - len(wanted.lstrip()), start + len(wanted)
