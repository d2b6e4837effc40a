"""How far a call got through the pipeline, for display."""

from collections import Counter
from typing import Literal, NamedTuple

from inspector.records import Finding, Outcome

State = Literal["passed", "failed", "unchecked", "skipped", "not_reached"]

NAMES = ("size", "parse", "object", "tool", "schema", "rules", "authority")
_BY_RULE = {
    "json.object": "object",
    "unchecked.no_arguments": "size",
    "unchecked.free_text": "parse",
    "unchecked.no_schema": "schema",
    "unchecked.validator_failed": "schema",
}
_BY_FAMILY = {"size": "size", "json": "parse", "tool": "tool", "model": "schema", "owner": "authority"}


class Stage(NamedTuple):
    name: str
    state: State
    count: int  # type: ignore[assignment]  # its findings; this hides tuple.count


def stages_of(outcome: Outcome, idle: set[str], authority_pointers: set[str]) -> list[Stage]:
    """`idle` names the stages that had nothing to check."""
    failed = Counter(_stage(finding, authority_pointers) for finding in outcome.violations)
    unchecked = Counter(_stage(w, authority_pointers) for w in outcome.warnings if w.rule.startswith("unchecked."))
    stages, ended = [], False
    for name in NAMES:
        state: State = "not_reached" if ended else "skipped" if name in idle else "passed"
        state = "failed" if failed[name] else "unchecked" if unchecked[name] else state
        stages.append(Stage(name, state, failed[name] or unchecked[name]))
        ended = ended or (name in NAMES[:4] and state in ("failed", "unchecked"))
    return stages


def _stage(finding: Finding, authority_pointers: set[str]) -> str | None:
    family = finding.rule.partition(".")[0]
    if family == "retry":
        return None
    if finding.rule == "unchecked.no_context":
        return "authority" if finding.pointer in authority_pointers else "rules"
    if family == "schema" or finding.rule == "unchecked.bad_schema":
        return "schema" if finding.line is None else "rules"
    return _BY_RULE.get(finding.rule) or _BY_FAMILY.get(family, "rules")
