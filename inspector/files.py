"""Read a small text file, and write a file whole or not at all."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from inspector.errors import InspectorError

MAX_TEXT_BYTES = 50_000_000
_TEXT: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}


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
            with path.open("w", **_TEXT) as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            # The text waits in a file with no name, so that a process that is killed leaves nothing behind.
            with TemporaryFile(dir=target.parent) as spool, TextIOWrapper(spool, **_TEXT) as stream:
                yield stream
                stream.seek(0)
                with draft.open("wb") as copy:
                    shutil.copyfileobj(spool, copy)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InspectorError(f"cannot write {path}: {error.strerror or error}") from error
