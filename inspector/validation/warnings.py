"""Signs that valid arguments are not what the model meant."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from inspector.text import to_json
from inspector.validation.faults import Edit, Fault
from inspector.validation.pointers import leaves, name_of

_LARGEST_EXACT = 2**53
_LONGEST_PATH = 1000

_CONTROL = re.compile("[\b\t\n\f\r]")
_AS_WRITTEN = str.maketrans({"\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r"})
# A folder or file name after its backslash. One that lost its first letter to an escape goes on in lower case.
_STEP = r"(?:\\++|[\b\t\n\f\r](?=[a-z0-9_.\\-]))[^\x00-\x1f\\/:*?\"<>|]*+"
_WHOLE_PATH = re.compile(rf"(?:(?P<drive>[A-Za-z]:)|\.\.?|\\[\w.$-]*+|%\w+%|(?P<folder>[\w-]++))(?:{_STEP})++")
_PATH_IN_TEXT = re.compile(r"(?<![\w\\])[C-Z]:(?:(?:\\++|[\b\t\n\f\r](?=[a-z0-9_]))[\w.$-]++)++(?!:)")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,4}\Z")
_PATH_KEY = re.compile(r"(path|file|filename|dir|directory|folder|cwd)\Z", re.IGNORECASE)

_TAG = re.compile(r"<(/?)(?:\w++:)?([\w-]++)([ =][^<>]{0,200}+)?>")
_CALL_TAGS = {"parameter", "invoke", "function_calls", "tool_call", "tool_use", "arg_key", "arg_value", "function"}
_SPECIAL_TOKEN = re.compile(r"<[|｜][\w▁]++[|｜]>(?=\s*+(?:\Z|<[|｜]))")
_QUOTES = ("'", '"', "`")


def warnings_in(arguments: dict[str, Any]) -> Iterator[Fault]:
    for pointer, value in leaves(arguments):
        if isinstance(value, str):
            if len(value) <= _LONGEST_PATH and (meant := _path_as_meant(pointer, value)):
                message = f"{name_of(pointer)}: a backslash in the path was read as an escape; double it"
                hint = r"In JSON, \t, \n, \r, \b and \f are control characters, so this is not the path that was meant."
                yield Fault("warn.escape", pointer, message, hint, edit=Edit("value", pointer, to_json(meant)))
            if "<" in value and (markup := _leaked_markup(pointer, value)):
                message = f"{name_of(pointer)}: holds tool-call markup"
                hint = f"{markup} is the model's own call syntax. Other arguments may have been swallowed with it."
                yield Fault("warn.markup", pointer, message, hint)
        elif isinstance(value, int) and abs(value) > _LARGEST_EXACT:
            message = f"{name_of(pointer)}: an integer past 2^53 may be rounded"
            hint = "JavaScript and other readers that use doubles lose its last digits. Send such ids as strings."
            yield Fault("warn.precision", pointer, message, hint)


def _path_as_meant(pointer: str, value: str) -> str | None:
    *earlier, _ = _CONTROL.split(value)
    if not earlier or any(map(_EXTENSION.search, earlier)):  # a path that ends before a line break is whole
        return None
    if whole := _WHOLE_PATH.fullmatch(value):
        named = _PATH_KEY.search(pointer.rstrip("/0123456789")) is not None
        has_extension = _EXTENSION.search(value) is not None
        if whole["folder"]:  # with no drive, only the argument's name tells it from two lines of text
            likely = named and (has_extension or "\\" in value)
        else:
            on_drive = (whole["drive"] or "A").upper() >= "C" and " " not in value
            likely = named or has_extension or on_drive or bool(whole["drive"] and "\\" in value)
        if likely:
            return value.translate(_AS_WRITTEN)
    meant = _PATH_IN_TEXT.sub(lambda path: path[0].translate(_AS_WRITTEN) if _is_broken(path[0]) else path[0], value)
    return meant if meant != value and not _CONTROL.search(meant) else None


def _is_broken(path: str) -> bool:
    """Whether the path plainly goes on after its control character."""
    *earlier, last = _CONTROL.split(path)
    return len(earlier) > 1 or bool(re.search(r"\\|\.\w", last))


def _leaked_markup(pointer: str, value: str) -> str | None:
    """Call syntax that is neither quoted, as in code about it, nor balanced, as in an XML document."""
    if (token := _SPECIAL_TOKEN.search(value)) and "<|im_start|>" not in value:
        return token[0]
    own_key, last_end = pointer.rpartition("/")[2], value.rfind("parameter>")
    opened: Counter[str] = Counter()
    suspect = None
    for tag in _TAG.finditer(value):
        closing, name, attributes = tag.groups("")
        if value.endswith(_QUOTES, 0, tag.start()) and value.startswith(_QUOTES, tag.end()):
            continue
        if not closing:
            opened[name] += not attributes.endswith("/")
            if not suspect and name in _CALL_TAGS and _starts_call_syntax(tag, value, last_end, opened[own_key] < 0):
                suspect = tag[0]
            continue
        opened[name] -= 1
        if opened[name] < 0 and name in _CALL_TAGS and value[tag.end() : tag.end() + 40].lstrip()[:1] in ("", "<"):
            suspect = suspect or tag[0]
        elif opened[name] < 0 and name not in _CALL_TAGS and name != own_key and not suspect:
            return None  # other stray tags: it is a piece of a document
    unbalanced_others = any(count for name, count in opened.items() if name not in _CALL_TAGS and name != own_key)
    return None if unbalanced_others and not opened["invoke"] and not opened["tool_call"] else suspect


def _starts_call_syntax(tag: re.Match[str], value: str, last_end: int, follows_own_end: bool) -> bool:
    name, attributes = tag[2], tag[3] or ""
    if follows_own_end or attributes.startswith("=") or name == "function_calls":
        return True
    if name == "tool_call":
        return value[tag.end() : tag.end() + 40].lstrip().startswith("{")
    is_open = attributes.startswith(" name=") and not attributes.endswith("/")
    return name == "parameter" and is_open and last_end < tag.end()
