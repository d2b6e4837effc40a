"""Calls that agree in everything a facet counts are of one kind.

A million calls usually come to a few hundred kinds, so filters and facets work on kinds and never read the calls.
"""

import re
from collections.abc import Iterable

from msgspec import Struct

from inspector.records import Finding, Recorded, Verdict

Fault = tuple[str, str]
"""A rule and the argument that broke it."""

_INDEX = re.compile(r"/[0-9]+(?=/|\Z)")


class Kind(Struct, frozen=True, gc=False):
    log: str
    tool: str
    model: str | None
    recorded: Recorded | None
    verdict: Verdict
    violations: tuple[Fault, ...]
    warnings: tuple[Fault, ...]


def argument_of(pointer: str) -> str:
    """The pointer with `*` for each list position, since /to/0 and /to/3 are the same argument."""
    return _INDEX.sub("/*", pointer)


def faults_of(findings: Iterable[Finding]) -> tuple[Fault, ...]:
    return tuple({(finding.rule, argument_of(finding.pointer)): None for finding in findings})
