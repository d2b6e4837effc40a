"""Append calls to a native log."""

import logging
import os
from pathlib import Path

from inspector.errors import InspectorError
from inspector.native import to_record
from inspector.records import Call

_log = logging.getLogger("inspector.guard")
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
_OWNER_ONLY = 0o600  # records hold arguments, results and the caller's context


class Recorder:
    """The file is opened for each record, so it can be rotated, shared between processes and never needs closing."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = str(Path(path).absolute())
        try:
            self._append(b"")
            self._torn = _ends_mid_line(Path(path))
        except OSError as error:
            raise InspectorError(f"cannot record to {path}: {error.strerror or error}") from error

    def write(self, call: Call) -> None:
        """A failure is logged and not raised: the tool has already run, and the model must hear of it."""
        try:
            self._append(b"\n" * self._torn + to_record(call).encode() + b"\n")
            self._torn = False
        except OSError as error:
            self._torn = True
            _log.error("cannot record to %s: %s", self._path, error.strerror or error)

    def _append(self, data: bytes) -> None:
        descriptor = os.open(self._path, _APPEND, _OWNER_ONLY)
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        finally:
            os.close(descriptor)


def _ends_mid_line(path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as log:
        log.seek(-1, os.SEEK_END)
        return log.read() != b"\n"
