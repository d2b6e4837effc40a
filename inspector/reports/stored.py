"""Write a workspace's calls to a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from inspector.errors import InspectorError
from inspector.files import replacing
from inspector.records import Verdict
from inspector.reports.report import Report
from inspector.workspace.store import Workspace


def export(workspace: Workspace, filter: str, format: str, path: Path, redact: Sequence[str] | None) -> int:
    """Returns how many calls matched. Every call that a filter chose is listed, whatever its verdict."""
    if workspace.relies_on(path):
        raise InspectorError(f"{path.name} is open in this workspace; export to another file")
    only = get_args(Verdict) if filter.strip() else ()
    with replacing(path) as stream, workspace.connection.reading():
        report = Report(format, stream, only=only, redact=redact, setup=workspace.setup())
        for judged in workspace.judged(filter, messages=format == "native" or redact is not None):
            report.add(judged)
        report.finish(workspace.problems())
    return report.tally.calls
