"""Open a file, whatever it is compressed or archived in, as the plain files that it holds."""

import io
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from inspector.importers import limits
from inspector.records import Problem

STDIN = "-"
MEMBER_MARK = "!"  # between an archive's name and a member's
Progress = Callable[[int], None]

HEAD_BYTES = 65_536
_BOMB = f"it inflates to over {limits.EXPANSION_RATIO} times its size; if that is right, unpack it first"
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_ZIPFILE = "zipfile" if sys.version_info >= (3, 14) else "backports.zstd.zipfile"
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": _ZSTD, b"BZh": "bz2", b"\xfd7zXZ": "lzma"}


def decompressor(head: bytes) -> ModuleType | None:
    """The module whose `open` inflates content that starts like this."""
    return next((import_module(name) for magic, name in _COMPRESSORS.items() if head.startswith(magic)), None)


def _allowance(packed_bytes: int) -> int:
    return max(limits.EXPANSION_FLOOR, packed_bytes * limits.EXPANSION_RATIO)


def _opens_as_a_bomb(head: bytes) -> bool:
    """Inflating is far quicker than reading what comes out, so this refuses a bomb before any time is spent on it."""
    module, left = decompressor(head), _allowance(len(head))
    if module:
        with suppress(Exception), module.open(io.BytesIO(head)) as stream:  # the head ends in mid-stream
            while left >= 0 and (block := stream.read1(HEAD_BYTES)):
                left -= len(block)
    return left < 0


class _Meter:
    """Counts the bytes taken from the disk and those inflated from them."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.read = self.inflated = 0
        self.exceeded = False

    def took(self, count: int) -> None:
        self.read += count

    def made(self, count: int) -> None:
        self.inflated += count
        self.exceeded = self.inflated > _allowance(self.read)


class Content(io.RawIOBase):
    """One plain file's bytes. Damage ends it early and is noted in `failure`, so what came before is still read."""

    def __init__(self, name: str, stream: Any, meter: _Meter, *, inflated: bool = False) -> None:
        self.name = name
        self.failure: str | None = None
        self.archived = False  # one of an archive's files, which need not be a log
        self._stream, self._meter = stream, meter
        self._count = meter.made if inflated else meter.took
        self.head = b""
        while len(self.head) < HEAD_BYTES and (more := self._take(HEAD_BYTES)):
            self.head += more
        self._unread = self.head
        self.packed = is_packed(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, self._unread = self._unread[: len(buffer)], self._unread[len(buffer) :]
        data = data or self._take(len(buffer))
        buffer[: len(data)] = data
        if self._meter.progress and not self.packed:  # it may raise to cancel, which must not pass for damage
            self._meter.progress(self._meter.read)
        return len(data)

    def _take(self, size: int) -> bytes:
        if self._meter.exceeded:
            self.failure = _BOMB
        if self.failure:
            return b""
        try:
            data: bytes = self._stream.read1(size)
        except Exception as error:  # each decompressor has exceptions of its own
            self.failure = f"the file is damaged or cut off ({error})"
            return b""
        self._count(len(data))
        return data


def open_contents(path: str, progress: Progress | None = None) -> Iterator[Content | Problem]:
    """Each content must be read before the next is asked for."""
    meter = _Meter(progress)
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
            yield from _unpack(Content(path, stream, meter), stream if stream.seekable() else None, meter, 0)
    except OSError as error:
        yield Problem(path, None, f"cannot read it: {error.strerror or error}")


def is_packed(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06", *_COMPRESSORS)) or head[257:262] == b"ustar"


def _unpack(content: Content, seekable: Any, meter: _Meter, depth: int) -> Iterator[Content | Problem]:
    if not content.packed:
        yield content
    elif depth >= limits.ARCHIVE_DEPTH:
        yield Problem(content.name, None, f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
    elif _opens_as_a_bomb(content.head):
        yield Problem(content.name, None, _BOMB)
    else:
        packed = io.BufferedReader(content)
        if module := decompressor(content.head):
            inner = Content(content.name, module.open(packed), meter, inflated=True)
            inner.archived = content.archived
            yield from _unpack(inner, None, meter, depth + 1)
        else:
            members = _zip_members(packed, seekable, meter) if content.head[:2] == b"PK" else _tar_members(packed)
            yield from _unpack_members(content.name, members, meter, depth)
    if content.failure and not (meter.exceeded and content.packed):
        yield Problem(content.name, None, content.failure)


def _unpack_members(
    archive: str, members: Iterator[tuple[str, Any]], meter: _Meter, depth: int
) -> Iterator[Content | Problem]:
    while not meter.exceeded:
        try:
            name, stream = next(members)
        except StopIteration:
            return
        except Exception as error:  # damage, a password or an unknown method: each has an exception of its own
            yield Problem(archive, None, f"cannot open the archive: {error}")
            return
        if stream is None:
            yield Problem(f"{archive}{MEMBER_MARK}{name}", None, _BOMB)
            continue
        member = Content(f"{archive}{MEMBER_MARK}{name}", stream, meter, inflated=True)
        member.archived = True
        yield from _unpack(member, None, meter, depth + 1)


def _zip_members(packed: io.BufferedIOBase, seekable: Any, meter: _Meter) -> Iterator[tuple[str, Any]]:
    """Each member's name and stream; None for one that declares itself a bomb."""
    with ExitStack() as stack:
        counted = seekable is None
        if seekable is None:  # a zip's index is at its end
            from tempfile import TemporaryFile

            seekable = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(packed, seekable)
        archive = stack.enter_context(import_module(_ZIPFILE).ZipFile(seekable))
        size = seekable.seek(0, io.SEEK_END)
        for entry in archive.infolist():
            # A name written twice means its later content, as in a retried Inspect sample.
            if entry.is_dir() or archive.getinfo(entry.filename) is not entry:
                continue
            if entry.file_size > _allowance(entry.compress_size):
                yield entry.filename, None
            else:
                if not counted:
                    meter.read = min(size, meter.read + entry.compress_size)
                with archive.open(entry) as stream:
                    yield entry.filename, stream


def _tar_members(packed: io.BufferedIOBase) -> Iterator[tuple[str, Any]]:
    import tarfile

    with tarfile.open(fileobj=packed, mode="r|") as archive:
        for entry in archive:
            if entry.isfile():
                yield entry.name, archive.extractfile(entry)
