import json

import pytest

from inspector.importers.pasted import read_pasted
from inspector.records import Call

ARGUMENTS = '{"days":  2.50}'
FUNCTION = {"name": "forecast", "arguments": ARGUMENTS}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"id": "c1", "type": "function", "function": FUNCTION}, indent=2),
        json.dumps(FUNCTION),
        json.dumps({"type": "function_call", "call_id": "c1"} | FUNCTION),
        json.dumps({"role": "assistant", "tool_calls": [{"function": FUNCTION}]}),
        f'{{"name": "forecast", "arguments": {ARGUMENTS}}}',
        f'{{"type": "tool_use", "id": "t1", "name": "forecast", "input": {ARGUMENTS}}}',
        f'[{{"type": "text", "text": "Hm."}}, {{"type": "tool_use", "name": "forecast", "input": {ARGUMENTS}}}]',
        f'{{"functionCall": {{"name": "forecast", "args": {ARGUMENTS}}}}}',
        f'{{"toolUse": {{"toolUseId": "t1", "name": "forecast", "input": {ARGUMENTS}}}}}',
        f'{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {json.dumps(FUNCTION)}}}',
    ],
)
def test_a_call_cut_out_of_its_message_keeps_its_text(text):
    assert [(call.tool, call.arguments) for call in read_pasted(text)] == [("forecast", ARGUMENTS)]


@pytest.mark.parametrize("text", ['{"name": "Ana"}', '{"name": "ls", "arguments": ["-l"], "cwd": "/"}', '{"a": '])
def test_bare_arguments_are_not_mistaken_for_a_call(text):
    items = read_pasted(text)
    assert items
    assert not any(isinstance(item, Call) for item in items)
