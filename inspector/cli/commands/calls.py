"""`inspector calls`"""

import re
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec import structs

from inspector.cli.options import database_option
from inspector.cli.output import opened
from inspector.cli.reporting import VERDICTS, Style, finish, style_options
from inspector.cli.stored import report_stored
from inspector.errors import InspectorError
from inspector.text import one_line
from inspector.workspace.filters import FIELDS, FilterError, complete, parse
from inspector.workspace.store import Workspace

_FIELD_HELP = "\b\nFields:\n" + "\n".join(f"  {name + ':':10} {meaning}" for name, meaning in FIELDS.items())


class _Filtered(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A word such as -tool:search is part of the filter. Click would read it as short options."""
        flags = {name for parameter in self.get_params(ctx) for name in parameter.opts}
        # Neither -o nor -format is meant as a filter.
        excluding = [word for word in args if re.match(r"-(?!-|[A-Za-z]?\Z)", word) and f"-{word}" not in flags]
        if not excluding or "--" in args:
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, [*(word for word in args if word not in excluding), "--", *excluding])


def _completions(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    def values(field: str, prefix: str) -> list[str]:
        try:
            with Workspace.open(context.params.get("db") or "") as workspace:
                return workspace.values(field, prefix)
        except InspectorError:
            return []

    start, _end, replacements = complete(typed, len(typed), values)
    return [typed[:start] + replacement for replacement in replacements]


@click.command(cls=_Filtered, short_help="List a workspace's calls and outcomes.", epilog=_FIELD_HELP)
@click.argument("words", metavar="[FILTER]", nargs=-1, shell_complete=_completions)
@database_option()
@style_options
def command(words: Sequence[str], db: Path, style: Style) -> None:
    """List the stored calls that match FILTER, with their outcomes.

    \b
      inspector calls --db march.db 'verdict:rejected rule:path.* -tool:search "free text"'
    """
    filter = " ".join(words)
    try:
        parse(filter)
    except FilterError as error:
        before, culprit = one_line(filter[: error.span[0]]), one_line(filter[slice(*error.span)])
        raise InspectorError(f"{error}\n  {one_line(filter)}\n  {' ' * len(before)}{'^' * len(culprit)}") from error
    with Workspace.open(db) as workspace, opened(style.output) as stream:
        report = structs.replace(style, only=style.only or VERDICTS).report(stream, workspace.setup())
        report_stored(workspace, filter, report)
        finish(report)
