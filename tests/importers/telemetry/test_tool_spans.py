import json

import pytest

from tests.importers.payloads import fields
from tests.importers.spans import calls_of, run, span

TOOL_MESSAGE = {"type": "tool", "content": "boom", "tool_call_id": "c9", "status": "error"}


def tool(logged, returned=None, **attributes):
    known = {"openinference.span.kind": "TOOL", "tool.name": "find", "input.value": logged, "output.value": returned}
    (call,) = calls_of(span("s", 1, known | attributes))
    return call


@pytest.mark.parametrize(
    ("logged", "arguments", "free_text"),
    [
        ('{"q": 1, "q": 1.0e2}', '{"q": 1, "q": 1.0e2}', False),
        ('{"q": "cut', '{"q": "cut', False),
        ("{q: 1}", "{q: 1}", False),
        ('{"input": "a"}', '{"input": "a"}', False),
        ('{"kwargs": 1, "q": 2}', '{"kwargs": 1, "q": 2}', False),
        ('{"args": [], "kwargs": {"q":  1}}', '{"q":  1}', False),
        ('{"args": ["a"], "kwargs": {}}', None, False),
        ('{"input_str": "{\'q\': 1}", "inputs": {"q": 1}, "kwargs": {}}', '{"q": 1}', False),
        ('{"type": "tool_call", "name": "find", "args": {"q": 1}}', '{"q": 1}', False),
        ("{'q': None, 'r': True}", '{"q": null, "r": true}', False),
        ("{'q': open('x')}", "{'q': open('x')}", True),
        ("Paris", "Paris", True),
        ("__REDACTED__", None, False),
        (None, None, False),
    ],
)
def test_a_frameworks_copy_of_the_arguments_is_unwrapped(logged, arguments, free_text):
    call = tool(logged)
    assert (call.arguments, call.free_text) == (arguments, free_text)


def test_positional_arguments_are_named_by_a_bare_map_of_properties():
    parameters = {"answer": {"type": "any"}, "note": {"type": "string", "nullable": True}}
    call = tool('{"args": [7], "kwargs": {"note": null}}', **{"tool.parameters": json.dumps(parameters)})
    assert call.arguments == '{"answer": 7, "note": null}'
    assert json.loads(call.toolset.tools["find"].schema)["properties"] == {
        "answer": {},
        "note": {"type": ["string", "null"]},
    }


def test_parameters_that_repeat_the_arguments_are_no_schema():
    logged = '{"filter": {"type": "string"}}'
    assert tool(logged, **{"tool.parameters": logged}).toolset is None


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ('"caf\\u00e9"', ("café", "ran", None)),
        ('{"a":  1}', ('{"a":  1}', "ran", None)),
        ('{"isError": true}', ('{"isError": true}', "failed", None)),
        (json.dumps({"output": TOOL_MESSAGE}), ("boom", "failed", "c9")),
        (None, (None, None, None)),
    ],
)
def test_results(returned, expected):
    assert fields([tool("{}", returned)], "result", "recorded", "id") == [expected]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ({"status": {"code": 2, "message": "timed out"}}, ("failed", "timed out")),
        (
            {"status": {"status_code": "StatusCode.ERROR", "description": "1 validation error for f"}},
            ("refused", "1 validation error for f"),
        ),
        (
            {"status": "ERROR", "events": [{"name": "exception", "attributes": {"exception.message": "no"}}]},
            ("failed", "no"),
        ),
        ({"status": {"code": "STATUS_CODE_OK"}}, ("ran", None)),
        ({"status": {"code": "UNSET"}}, (None, None)),
        ({"status": {}}, (None, None)),
    ],
)
def test_statuses(ending, expected):
    assert fields(calls_of(span("r", 1, run("c1", returned=None), **ending)), "recorded", "result") == [expected]


def test_spans_that_only_look_like_runs():
    kind = {"openinference.span.kind": "TOOL"}
    spans = [
        span("handoff to billing", 1, kind),
        span("m", 2, run(None, name="(merged tools)")),
        span("tool.find", 3, kind),
    ]
    assert fields(calls_of(*spans), "tool") == ["find"]
