"""First settings for each rule that could guard one argument, taken from the value that it has."""

from collections.abc import Iterator, Mapping
from typing import Any

from inspector.analysis.infer.rules import suggest
from inspector.analysis.looks import LONGEST, kind_of
from inspector.validation.parsing import Malformed, parse_arguments
from inspector.validation.pointers import join, parent_of, split, value_at
from inspector.validation.policy_edit import NewRule
from inspector.validation.rules.values import same
from inspector.validation.spans import pointer_at


def starting_rules(tool: str, text: str, offset: int, context: Mapping[str, Any]) -> list[NewRule]:
    """Rules for the argument at `offset`, the likeliest first. One for a list's item covers all of its items."""
    pointer = pointer_at(text, offset)
    try:
        arguments = parse_arguments(text)
        if value_at(arguments, parent_of(pointer)) == []:
            pointer = parent_of(pointer)
        value = value_at(arguments, pointer)
    except (Malformed, LookupError):
        return []
    if not pointer or not isinstance(arguments, dict):
        return []
    pattern = _any_item(arguments, pointer)
    if isinstance(value, list) and value and not isinstance(value[0], dict | list):
        pattern, value = f"{pattern}/*", value[0]
    likeliest = kind_of(pattern, [value])
    looks_like = kind_of("", [value])
    rules = [NewRule(tool, pattern, name, settings) for name, settings in _settings(value, looks_like, context)]
    return sorted(rules, key=lambda rule: rule.name != likeliest)


def _any_item(value: Any, pointer: str) -> str:
    pattern = ""
    for part in split(pointer):
        pattern = join(pattern, "*" if isinstance(value, list) else part)
        value = value[int(part) if isinstance(value, list) else part]
    return pattern


def _settings(value: Any, looks_like: str | None, context: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(value, dict | list):
        yield "schema", {"maxItems" if isinstance(value, list) else "maxProperties": len(value)}
        return
    if not isinstance(value, str) or len(value) <= LONGEST:
        yield "allow", {"values": [value]}
    if value is None or isinstance(value, bool):
        return
    yield "schema", {"maxLength": len(value)} if isinstance(value, str) else {"maximum": value}
    holders = (key for key, held in context.items() if any(same(value, each) for each in _listed(held)))
    yield "owner", {"context": next(holders, next(iter(context), "user_id"))}
    if isinstance(value, str) and len(value) <= LONGEST:
        for kind in ("path", "command"):  # almost any text could be either
            yield kind, suggest(kind, [value]).settings
        if looks_like in ("url", "email", "date", "sql"):
            yield looks_like, suggest(looks_like, [value]).settings
        yield "arithmetic", {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
