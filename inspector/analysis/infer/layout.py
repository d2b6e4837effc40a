"""The text of a draft policy, with the comments that help a person to finish it."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from inspector.analysis.infer.usage import Entry
from inspector.analysis.yamlout import dump, styled
from inspector.text import cut, one_line

_UNLISTED = {
    "reject": "any other tool is refused",
    "recorded": "other tools go by the log's definitions",
}


def comment(lines: Sequence[str], depth: int = 0) -> str:
    return "".join(f"{'  ' * depth}# {cut(one_line(line), 200)}".rstrip() + "\n" for line in lines)


def _pair(key: str, value: Any, depth: int, prefix: str = "") -> str:
    return indent(dump(styled({key: value}, block=True)), "  " * depth + prefix)


def policy_text(entries: Sequence[Entry], unlisted: str) -> str:
    head = f"version: 1\nunlisted_tools: {unlisted}  # {_UNLISTED[unlisted]}\n"
    if not entries:
        return head + "tools: {}\n"
    return head + "tools:\n" + "\n".join("".join(_tool(entry)) for entry in entries)


def _tool(entry: Entry) -> Iterator[str]:
    active = any(suggestion.active for suggestion in entry.rules.values())
    yield comment([entry.note], 1)
    yield _pair(entry.name, {} if entry.schema is None and not active else None, 1)
    if entry.schema is not None:
        yield _pair("schema", entry.schema, 2)
    if entry.rules:
        yield "    arguments:\n" if active else "    # arguments:\n"
    for pointer, suggestion in entry.rules.items():
        yield comment([suggestion.note], 3)
        yield _pair(pointer, {suggestion.rule: suggestion.settings}, 3, "" if suggestion.active else "# ")
