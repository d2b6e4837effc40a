"""Read a small text file, and write a file whole or not at all."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from inspector.errors import InspectorError

MAX_TEXT_BYTES = 50_000_000


def read_text(path: Path) -> str:
    """The text of a file that people write by hand, in any of the encodings that JSON and YAML allow."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise InspectorError(f"{path} is larger than {MAX_TEXT_BYTES // 1_000_000} MB")
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InspectorError(f"cannot read {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InspectorError(f"{path}:{line}: this is not {error.encoding} text; save the file as UTF-8") from error


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Yield a UTF-8 stream whose text replaces `path` only if the block ends normally."""
    try:
        if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
            with _open(path) as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            with _open(draft) as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InspectorError(f"cannot write {path}: {error.strerror or error}") from error


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
