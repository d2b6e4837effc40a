"""Where a command's results and remarks go."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from inspector.files import replacing
from inspector.text import visible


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
        with replacing(output) as stream:
            yield stream


def warn(text: str) -> None:
    """A remark for the person, which may quote a log."""
    print(visible(text), file=sys.stderr)
