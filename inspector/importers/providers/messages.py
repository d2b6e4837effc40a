"""Read the messages of any provider, in any mixture, as events."""

from collections.abc import Callable

from inspector.importers.exchange import Answer, Event, flagged
from inspector.importers.frameworks.vercel import read_part
from inspector.importers.record import Record
from inspector.importers.values import Json, as_dict, as_name, dicts, dig, first, text_of
from inspector.records import Call, Message, Recorded

ROLES = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "model": "assistant",
    "ai": "assistant",
    "tool": "tool",
    "function": "tool",
    "ipython": "tool",
}
_STATUSES: dict[object, Recorded] = {"success": "ran", "error": "failed"}
# OpenAI's built-in tools that the client runs, and the key that holds what the model asked of each.
_BUILT_IN_CALLS = {
    "local_shell_call": "action",
    "shell_call": "action",
    "computer_call": "action",
    "apply_patch_call": "operation",
}
_CALL_ITEMS = {"function_call", "custom_tool_call", *_BUILT_IN_CALLS}
_RESULT_ITEMS = {f"{kind}_output" for kind in _CALL_ITEMS} | {"function_call_result"}  # the last in the Agents SDK
_SPEAKERS = {"user_input": "user", "model_output": "assistant"}  # in Gemini's Interactions API
_ITEMS = _CALL_ITEMS | _RESULT_ITEMS | {"function_result", *_SPEAKERS}
_TEXT_KEYS = frozenset(("type", "text"))
_SILENT_BLOCKS = ("thinking", "reasoning", "redacted_thinking")


def is_message(value: object) -> bool:
    """A message, or an item that stands among messages in OpenAI's Responses API."""
    if not isinstance(value, dict):
        return False
    role, kind = value.get("role"), value.get("type")
    if isinstance(role, str):
        return role.lower() in ROLES and not value.keys().isdisjoint(
            ("content", "parts", "tool_calls", "function_call")
        )
    return (isinstance(kind, str) and kind in _ITEMS) or (len(value) <= 2 and isinstance(value.get("parts"), list))


def read_messages(messages: object, record: Record, position: str = "") -> list[Event]:
    """A list of messages, a single one, or a prompt given as plain text."""
    if isinstance(messages, dict):
        return read_message(messages, record, position)
    if isinstance(messages, str):
        return [Message("user", messages)] if messages else []
    events: list[Event] = []
    for index, message in enumerate(messages if isinstance(messages, list) else ()):
        if isinstance(message, dict):
            events += read_message(message, record, f"{position}[{index}]")
    return events


def read_message(message: Json, record: Record, position: str = "", role: str = "user") -> list[Event]:
    """What was said comes first, then the calls. `role` is for a message that names none."""
    if "role" in message and isinstance(named := message["role"], str):
        role = ROLES.get(named) or ROLES.get(named.lower(), "user")
    elif isinstance(kind := message.get("type"), str) and kind != "message":
        if kind not in _SPEAKERS:
            item = read_item(message, record, position)
            return [item] if item else []
        role = _SPEAKERS[kind]
    key = "content" if "content" in message else "parts"
    content = message.get(key)
    dot = f"{position}." if position else ""
    events: list[Event]
    if isinstance(content, str):
        events = [Message(role, content)] if content else []
    else:
        events = _read_blocks(content, role, record, dot + key) if content else []
    if role == "tool" and not any(isinstance(event, Answer) for event in events):
        return [_tool_message(message, content)]
    if listed := message.get("tool_calls") or message.get("toolCalls"):
        calls = _listed_calls(record.decoded(listed), record, f"{dot}tool_calls")
        ids = {call.id for call in calls}  # a framework may also leave them among the blocks
        return [event for event in events if not (isinstance(event, Call) and event.id in ids)] + [*calls]
    if (legacy := message.get("function_call")) and isinstance(legacy, dict):
        events.append(record.call(legacy.get("name"), legacy.get("arguments"), None, f"{dot}function_call"))
    return events


def read_lone_calls(value: Json, record: Record) -> list[Call]:
    """Calls that were logged, or pasted, without the message around them."""
    if any("function" in entry for entry in dicts(value.get("tool_calls"))):
        return _listed_calls(value["tool_calls"], record, "tool_calls")
    if value.get("type") == "function" and "arguments" in as_dict(function := value.get("function")):
        return [record.call(as_dict(function).get("name"), as_dict(function)["arguments"], value.get("id"))]
    if isinstance(legacy := value.get("function_call"), dict) and "arguments" in legacy:
        return [record.call(legacy.get("name"), legacy["arguments"], None, "function_call")]
    if live := dicts(dig(value, "toolCall", "functionCalls") or dig(value, "tool_call", "function_calls")):
        return [_gemini_call(function, record, "") for function in live]  # Gemini's Live API
    events = [read_block(block, record, "") for block in (value, *dicts(value.get("content")))]
    return [event for event in events if isinstance(event, Call) and event.tool]


def is_providers_own(entry: Json) -> bool:
    """An entry of `tool_calls` that the provider ran: Anthropic's through a gateway, or Moonshot's built-in ones."""
    return entry.get("type") == "builtin_function" or str(entry.get("id")).startswith("srvtoolu_")


def _tool_message(message: Json, content: object) -> Answer:
    status = message.get("status")
    recorded = _STATUSES.get(status) if isinstance(status, str) else flagged(message.get("is_error"))
    call_id = as_name(message.get("tool_call_id") or message.get("toolCallId"))
    return Answer(text_of(content), call_id, as_name(message.get("name") or message.get("tool_name")), recorded)


def _listed_calls(listed: object, record: Record, position: str) -> list[Call]:
    calls = []
    for index, entry in enumerate(listed if isinstance(listed, list) else [listed]):
        if not isinstance(entry, dict) or is_providers_own(entry):
            continue
        where, function, custom = f"{position}[{index}]", entry.get("function"), entry.get("custom")
        if isinstance(function, dict):
            calls.append(record.call(function.get("name"), function.get("arguments"), entry.get("id"), where))
        elif isinstance(custom, dict):
            calls.append(record.call(custom.get("name"), custom.get("input"), entry.get("id"), where, free_text=True))
        elif name := function or entry.get("name"):
            calls.append(record.call(name, first(entry, "arguments", "args", "parameters"), entry.get("id"), where))
    return calls


def read_item(item: Json, record: Record, position: str) -> Call | Answer | None:
    """A Responses item that is a call or a result. Calls that the provider ran itself are neither."""
    kind, call_id = str(item.get("type")), item.get("call_id") or item.get("callId") or item.get("id")
    if kind == "function_call":
        return record.call(item.get("name"), item.get("arguments"), call_id, position)
    if kind == "custom_tool_call":
        return record.call(item.get("name"), item.get("input"), call_id, position, free_text=True)
    if kind in _BUILT_IN_CALLS and not str(dig(item, "environment", "type")).startswith("container"):
        return record.call(kind.removesuffix("_call"), first(item, _BUILT_IN_CALLS[kind], "actions"), call_id, position)
    if kind in _RESULT_ITEMS:
        return Answer(
            text_of(item.get("output")), as_name(call_id), None, "failed" if item.get("status") == "failed" else None
        )
    if kind == "function_result":  # Gemini's Interactions API
        return Answer(
            text_of(item.get("result")), as_name(call_id), as_name(item.get("name")), flagged(item.get("is_error"))
        )
    return None


def _read_blocks(content: object, role: str, record: Record, position: str) -> list[Event]:
    said: list[str] = []
    calls: list[Event] = []
    answers: list[Event] = []
    for index, block in enumerate(content if isinstance(content, list) else [content]):
        if isinstance(block, str):
            said.append(block)
        elif not isinstance(block, dict):
            continue
        elif not block.keys() <= _TEXT_KEYS and (event := read_block(block, record, f"{position}[{index}]")):
            (calls if isinstance(event, Call) else answers).append(event)
        elif isinstance(text := block.get("text"), str) and text:
            said += [] if block.get("thought") or block.get("type") in _SILENT_BLOCKS else [text]
    spoken: list[Event] = [Message(role, "\n".join(said))] if said else []
    return spoken + calls + answers if calls else answers + spoken


def read_block(block: Json, record: Record, position: str) -> Call | Answer | None:
    """A content block, or a Gemini part, that is a call or a result."""
    for key, read in _KEYED_BLOCKS.items():
        if isinstance(inner := block.get(key), dict):
            return read(inner, record, position)
    if "toolCallId" in block:  # the Vercel AI SDK's messages look like anyone's until a call comes
        return next((event for event in read_part(block, record, position) if not isinstance(event, Message)), None)
    kind = block.get("type")
    if kind == "tool_use":
        return record.call(block.get("name"), block.get("input"), block.get("id"), position)
    if kind == "tool_result":
        text = text_of(block.get("content"))
        return Answer(text, as_name(block.get("tool_use_id")), None, flagged(block.get("is_error")))
    return read_item(block, record, position)


def _bedrock_call(use: Json, record: Record, position: str) -> Call | None:
    if use.get("type") == "server_tool_use":
        return None
    return record.call(use.get("name"), use.get("input"), use.get("toolUseId"), position)


def _bedrock_result(result: Json, _record: Record, _position: str) -> Answer:
    recorded = _STATUSES.get(as_name(result.get("status")))
    return Answer(text_of(result.get("content")), as_name(result.get("toolUseId")), None, recorded)


def _gemini_call(function: Json, record: Record, position: str) -> Call:
    arguments = function.get("args")  # left out when there are none
    return record.call(function.get("name"), "{}" if arguments is None else arguments, function.get("id"), position)


def _gemini_result(result: Json, _record: Record, _position: str) -> Answer:
    response = result.get("response")
    recorded: Recorded | None = "failed" if as_dict(response).get("error") else None  # the API's key for failures
    return Answer(text_of(response), as_name(result.get("id")), as_name(result.get("name")), recorded)


_KEYED_BLOCKS: dict[str, Callable[[Json, Record, str], Call | Answer | None]] = {
    "toolUse": _bedrock_call,
    "toolResult": _bedrock_result,
    "functionCall": _gemini_call,
    "function_call": _gemini_call,
    "functionResponse": _gemini_result,
    "function_response": _gemini_result,
}
