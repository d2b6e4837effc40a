"""Tool definitions in the shape that each provider's request takes."""

from collections.abc import Callable
from typing import Any

_Json = dict[str, Any]

SHAPES: dict[str, Callable[[_Json, _Json], _Json]] = {
    "plain": lambda tool, schema: tool | {"parameters": schema},
    "openai-chat": lambda tool, schema: {"type": "function", "function": tool | {"parameters": schema}},
    # Responses makes a schema strict unless told otherwise, which would turn optional arguments into required ones.
    "openai-responses": lambda tool, schema: {"type": "function", **tool, "parameters": schema, "strict": False},
    "anthropic": lambda tool, schema: tool | {"input_schema": schema},
    "gemini": lambda tool, schema: tool | {"parametersJsonSchema": schema},
    "bedrock": lambda tool, schema: {"toolSpec": tool | {"inputSchema": {"json": schema}}},
    "mcp": lambda tool, schema: tool | {"inputSchema": schema},
}
