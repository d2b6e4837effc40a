"""Where a command's results and remarks go."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from inspector.errors import InspectorError
from inspector.files import replacing
from inspector.text import visible

_MASK = "inspector.mask"


def prepare_streams() -> None:
    """Output is UTF-8 whatever the locale, and no log text can make writing it fail."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def opened(output: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that is replaced only when all of it has been written."""
    if output is None or str(output) == "-":
        yield sys.stdout
        sys.stdout.flush()
    else:
        _refuse_an_input(output)
        with replacing(output) as stream:
            yield stream


def _refuse_an_input(output: Path) -> None:
    context = click.get_current_context(silent=True)
    given = context.params if context else {}
    inputs = [each for name in ("logs", "cases", "scenarios") for each in given.get(name, ())]
    inputs += map(given.get, ("db", "policy", "tools", "baseline", "before", "after"))
    if output.is_file() and any(each and Path(each).exists() and output.samefile(each) for each in inputs):
        raise InspectorError(f"--output would overwrite {output}, which this command reads")


def redact_remarks(names: Sequence[str]) -> None:
    """From now on, mask secrets in whatever this command says on standard error."""
    from inspector.reports.redaction import Redactor

    click.get_current_context().meta[_MASK] = Redactor(names).text


def warn(text: str) -> None:
    """A remark for the person, which may quote a log."""
    context = click.get_current_context(silent=True)
    if context and _MASK in context.meta:
        text = context.meta[_MASK](text)
    print(visible(text), file=sys.stderr)
