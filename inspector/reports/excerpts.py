"""Argument text with its culprits underlined, in a fixed-width font."""

from collections.abc import Callable, Iterator, Sequence

from inspector.records import Finding
from inspector.text import cut, one_line

MOST_FINDINGS = 20
"""How many findings of one call the formats for people spell out."""
LEAD = 24
"""Characters kept in front of a culprit when the text is too long to show whole."""


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _window(text: str, culprit: int, width: int) -> tuple[int, int]:
    """A range of the text that holds `culprit` and fills at most `width` cells."""
    if len(text) <= width and _cells(one_line(text)) <= width:
        return 0, len(text)
    start = end = culprit
    room = width - 2  # for an ellipsis at each end
    while start > 0 and (cells := _cells(one_line(text[start - 1]))) <= room - (width - LEAD):
        start, room = start - 1, room - cells
    while end < len(text) and (cells := _cells(one_line(text[end]))) <= room:
        end, room = end + 1, room - cells
    return start, end


def _excerpts(text: str, findings: Sequence[Finding], width: int) -> Iterator[tuple[str, list[tuple[str, Finding]]]]:
    """Yield lines of the text, each with its findings and the indented carets that go under it for each."""
    first = next((finding.span[0] for finding in findings if finding.span), 0)
    start, end = _window(text, min(first, len(text)), width)
    marks: list[tuple[str, Finding]] = []
    for finding in findings:
        carets = ""
        if finding.span:
            left, right = finding.span
            if marks and not start <= left < end:
                yield _line(text, start, end), marks
                marks = []
                start, end = _window(text, min(left, len(text)), width)
            indent = _cells(one_line(text[start:left])) + (start > 0)
            carets = " " * indent + "^" * max(_cells(one_line(text[left : min(right, end)])), 1)
        marks.append((carets, finding))
    yield _line(text, start, end), marks


def _line(text: str, start: int, end: int) -> str:
    return ("…" if start else "") + one_line(text[start:end]) + ("…" if end < len(text) else "")


def _unpainted(text: str, colour: str) -> str:
    return text


def underlined(
    text: str | None, findings: Sequence[Finding], width: int = 100, paint: Callable[[str, str], str] = _unpainted
) -> Iterator[str]:
    """Lines that are safe to show: the text, and under it each finding. `paint` takes text and a colour."""
    for line, marks in _excerpts(text or "", findings[:MOST_FINDINGS], width):
        if line:
            yield line
        for carets, finding in marks:
            colour = "yellow" if finding.rule.startswith(("warn.", "unchecked.", "result.")) else "red"
            message = cut(one_line(finding.message), 500)
            label = f"{paint(finding.rule, colour)}: {message}"
            hint = cut(one_line(finding.hint or ""), 500)
            label_width = len(finding.rule) + len(message) + 2
            if carets and len(carets) + label_width < width:
                yield f"{paint(carets, colour)} {label}"
                indent = len(carets) + 1
            else:
                if carets:
                    yield paint(carets, colour)
                indent = min(carets.count(" "), width - label_width)
                yield " " * indent + label
            if hint:
                yield f"{' ' * min(indent, width - len(hint) - 6)}{paint('hint:', 'cyan')} {hint}"
    if len(findings) > MOST_FINDINGS:
        yield f"and {len(findings) - MOST_FINDINGS:,} more; the jsonl format has them all"
