"""Gemini's generateContent, as the REST API spells it and as the Python SDK does. Any reply may be a stream's chunk."""

import re
from typing import Any

from inspector.importers.exchange import Exchange
from inspector.importers.providers.dialect import Dialect
from inspector.importers.providers.draft import Draft
from inspector.importers.providers.messages import read_block, read_messages
from inspector.importers.record import Record
from inspector.importers.times import parse_time
from inspector.importers.values import Json, as_name, dicts, dig, first
from inspector.records import Call
from inspector.text import to_json

_PATH_STEP = re.compile(r"""\.([^.\[]+)|\[(\d{1,6})\]|\[['"](.*?)['"]\]""")
_MALFORMED = re.compile(
    r"Malformed function call:\s*(?:print\()?(?:call:)?(?:default_api[.:])?([\w.-]*)(.*)", re.DOTALL
)


def _is_reply(body: Json) -> bool:
    return body.get("object") == "interaction" and isinstance(body.get("outputs"), list)


def _read_reply(body: Json, record: Record, position: str) -> Exchange:
    """The Interactions API lists a reply's blocks as its outputs."""
    return Exchange(
        reply=read_messages({"role": "model", "content": body["outputs"]}, record, f"{position}outputs"),
        model=as_name(body.get("model")),
        time=parse_time(body.get("created")),
        id=as_name(body.get("id")),
    )


def _is_event(body: Json) -> bool:
    return "candidates" in body and any(
        not candidate.keys().isdisjoint(("content", "finishReason", "finish_reason"))
        for candidate in dicts(body["candidates"])
    )


def _stream_of(event: Json) -> str | None:
    return as_name(first(event, "responseId", "response_id"))


def _add_event(draft: Draft, event: Json, record: Record) -> None:
    details = draft.details
    details.model = as_name(first(event, "modelVersion", "model_version")) or details.model
    details.time = details.time or parse_time(first(event, "createTime", "create_time"))
    for number, candidate in enumerate(dicts(event["candidates"])):
        for index, part in enumerate(dicts(dig(candidate, "content", "parts"))):
            function = first(part, "functionCall", "function_call")
            if isinstance(function, dict):
                _add_call(draft, part, function, record, f"candidates[{number}].content.parts[{index}]")
            elif not part.get("thought"):
                draft.say(part.get("text"))
        if found := _MALFORMED.match(str(first(candidate, "finishMessage", "finish_message"))):
            draft.open(None, record.call(found[1], found[2], None, f"candidates[{number}]", recorded="refused"))
        if reason := as_name(first(candidate, "finishReason", "finish_reason")):
            details.stop_reason, draft.finished = reason, True


def _add_call(draft: Draft, part: Json, function: Json, record: Record, position: str) -> None:
    """Only the first part of a streamed call has the name, and the first without `willContinue` ends it."""
    if function.get("name") and isinstance(call := read_block(part, record, position), Call):
        draft.open("current", call)
        draft.notes["arguments"] = _Arguments()
    fragments, arguments = draft.by_key.get("current"), draft.notes.get("arguments")
    if fragments is None or fragments.closed or not isinstance(arguments, _Arguments):
        return
    for piece in dicts(first(function, "partialArgs", "partial_args")):
        arguments.add(piece)
    fragments.closed = not first(function, "willContinue", "will_continue")
    streamed = arguments.value or not (fragments.closed or function.get("args"))
    fragments.render = (lambda: arguments.text(whole=fragments.closed)) if streamed else None


class _Arguments:
    """An object that arrives as values at JSON paths, with text in pieces."""

    def __init__(self) -> None:
        self.value: Json = {}
        self._open_text: list[str] | None = None
        self._open_path = ""
        self._ended = True

    def add(self, piece: Json) -> None:
        path, text = str(first(piece, "jsonPath", "json_path")), first(piece, "stringValue", "string_value")
        if isinstance(text, str) and self._open_text is not None and path == self._open_path:
            self._open_text.append(text)
        elif isinstance(text, str):
            self._open_text, self._open_path = [text], path
            self._set(path, _Text(self._open_text))
        else:
            self._open_text = None
            self._set(path, first(piece, "numberValue", "number_value", "boolValue", "bool_value"))
        self._ended = not first(piece, "willContinue", "will_continue")

    def text(self, *, whole: bool) -> str:
        """A call that the stream never ended is left unclosed, as it was cut off."""
        text = to_json(self.value)
        return text if whole else text.rstrip("]}").removesuffix("" if self._ended else '"')

    def _set(self, path: str, value: object) -> None:
        steps = [int(index) if index else name or quoted for name, index, quoted in _PATH_STEP.findall(path)]
        holder: Any = self.value
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            if isinstance(holder, list) and isinstance(step, int):
                step = min(step, len(holder))
                holder += [None] * (step == len(holder))
            elif not (isinstance(holder, dict) and isinstance(step, str)):
                return
            if following is None:
                holder[step] = value
            elif (holder[step] if isinstance(holder, list) else holder.get(step)) is None:
                holder[step] = [] if isinstance(following, int) else {}
            holder = holder[step]


class _Text:
    """Stands for its pieces joined, which is how `to_json` writes it."""

    def __init__(self, pieces: list[str]) -> None:
        self._pieces = pieces

    def __str__(self) -> str:
        return "".join(self._pieces)


DIALECT = Dialect("gemini", _is_reply, _read_reply, _is_event, _add_event, _stream_of, lambda _: "any")
