"""Read logs: the one way in for the window and the command line."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from inspector.importers.containers.archives import HEAD_BYTES, STDIN, Progress, open_contents
from inspector.importers.containers.json_records import JsonRecords
from inspector.importers.containers.records import Records, open_records, records_of
from inspector.importers.format import UNEXPECTED_SHAPE, Format
from inspector.importers.formats import native, native_lines
from inspector.importers.formats.mapped import mapped_format
from inspector.importers.options import ReadOptions
from inspector.importers.recognition import Choice, recognise, unwrap
from inspector.importers.record import Record
from inspector.importers.registry import format_named
from inspector.importers.splitting import Part, open_part, split_log, usual_calls
from inspector.records import Call, Problem

__all__ = ["Found", "Part", "ReadOptions", "find_logs", "raw_record", "read_log", "read_part", "read_text", "split_log"]

_DEFAULTS = ReadOptions()


class Found(NamedTuple):
    logs: list[str]
    skipped: list[str]  # the files in folders that are not logs


def find_logs(
    paths: Iterable[str | Path], options: ReadOptions = _DEFAULTS, leave: Callable[[str], bool] | None = None
) -> Found:
    """A folder stands for the logs under it, in the order of their names. Any other path stands for itself.

    A file that `leave` is true of is never opened, and is in neither list.
    """
    found = Found([], [])
    for path in map(str, paths):
        in_folder = path != STDIN and os.path.isdir(path)  # noqa: PTH112 (unlike Path's, it never raises)
        for file in _files_under(path) if in_folder else [path]:
            if not (leave and leave(file)):
                (found.logs if not in_folder or _is_log(file, options) else found.skipped).append(file)
    return found


def _files_under(top: str) -> list[str]:
    """Hidden folders are left out. One that cannot be listed is named, so that reading it reports why."""
    files: list[str] = []
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=unlisted.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [str(Path(folder, name)) for name in sorted(names)]
    return files + [error.filename for error in unlisted]


def _is_log(path: str, options: ReadOptions) -> bool:
    """A file that cannot be opened may well be one, so it is kept to be reported. Opening a pipe would block."""
    if not os.path.isfile(path):  # noqa: PTH113
        return os.path.isdir(path)  # noqa: PTH112
    contents = open_contents(path)
    return any(isinstance(each, Problem) or Reading(records_of(each), path, options).fits for each in contents)


def read_log(
    path: str | Path, options: ReadOptions = _DEFAULTS, progress: Progress | None = None
) -> Iterator[Call | Problem]:
    """A file's calls in order, and whatever of it could not be read. `-` is standard input.

    `progress` is told how many of the file's bytes have been read, and may raise to cancel.
    A log that yields nothing holds no tool calls.
    """
    passed_over: Problem | None = None
    any_read = False
    for content in open_contents(str(path), progress):
        if isinstance(content, Problem):
            any_read = True
            yield content
            continue
        reading = Reading(records_of(content), content.name, options)
        if content.archived and not reading.fits:
            passed_over = passed_over or reading.complaint()
        else:
            any_read = True
            yield from reading
    if passed_over and not any_read:
        yield passed_over


def read_part(part: Part) -> Iterator[Call | Problem]:
    """What `read_log` gives for the lines of one part."""
    calls = usual_calls(part)
    return _read_part_carefully(part) if calls is None else iter(calls)


def _read_part_carefully(part: Part) -> Iterator[Call | Problem]:
    try:
        with open_part(part) as records:
            yield from Reading(records, part.path, part.options, Choice(native.FORMAT))
    except OSError as error:
        yield Problem(part.path, part.line, f"cannot read it: {error.strerror or error}")


def read_text(text: str, options: ReadOptions = _DEFAULTS, source: str = "pasted") -> Iterator[Call | Problem]:
    """Read text as if it were a file."""
    content = text.encode(errors="backslashreplace")
    return iter(Reading(open_records(io.BytesIO(content), content[:HEAD_BYTES], source), source, options))


def raw_record(call: Call) -> str | None:
    """The record that a call came from, read again from its file; None if that is gone or has changed."""
    from inspector.importers.raw import find_record

    return find_record(call)


class Reading:
    """One plain file, with its format chosen. It can be iterated once."""

    def __init__(self, records: Records, source: str, options: ReadOptions, choice: Choice | None = None) -> None:
        self._records, self._source, self._options = records, source, options
        self._rest = iter(records)
        self.opening: list[Record | Problem | Call] = []
        self.choice = choice
        if choice is None:
            self.choice, self.opening = recognise(self._rest, _named_format(options))

    @property
    def fits(self) -> bool:
        """Whether the content shows it to be a log, whatever the user said that it was."""
        return self.choice is not None and self.choice.score > 0

    def complaint(self) -> Problem | None:
        """Why no format fits; None for an empty file."""
        from inspector.importers.suggestions import unrecognised

        records = [item for item in self.opening if isinstance(item, Record)]
        problem = next((item for item in self.opening if isinstance(item, Problem)), None)
        if records:
            return Problem(self._source, None, unrecognised(records, None))
        return problem and Problem(self._source, problem.line, unrecognised([], problem.cause))

    def __iter__(self) -> Iterator[Call | Problem]:
        if self.choice is None:
            yield from filter(None, [self.complaint()])
            return
        chosen, wrapper = self.choice.format, self.choice.wrapper
        reader, context_paths = chosen.reader(), self._options.context_paths
        if chosen is native.FORMAT and not wrapper and not context_paths and isinstance(self._records, JsonRecords):
            self._records.shortcut = native_lines.read_line
        opening, self.opening = self.opening, []
        for item in chain(_drained(opening), self._rest):
            if not isinstance(item, Record):
                yield item
                continue
            try:
                if context_paths:
                    item.map_context(context_paths)
                if not wrapper:
                    yield from reader.feed(item)
                    continue
                for inner in unwrap(item, wrapper):
                    if isinstance(inner, Problem):
                        yield inner
                    elif chosen is not native.FORMAT or "tool" in inner.value:  # a logger has other things to say too
                        yield from reader.feed(inner)
            except UNEXPECTED_SHAPE as error:
                yield item.problem(_misshapen(chosen, error))
        try:
            yield from reader.finish()
        except UNEXPECTED_SHAPE as error:
            yield Problem(self._source, None, _misshapen(chosen, error))


def _drained(items: list[Record | Problem | Call]) -> Iterator[Record | Problem | Call]:
    items.reverse()
    while items:
        yield items.pop()


def _misshapen(expected: Format, error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the record is nested too deeply"
    return f"it is not laid out as {expected.name} records are ({type(error).__name__}: {error})"


def _named_format(options: ReadOptions) -> Format | None:
    if options.maps_calls:
        return mapped_format(options.mapping)
    return format_named(options.input_format) if options.input_format else None
