import pytest

from inspector.errors import InspectorError
from inspector.importers.reading import ReadOptions
from tests.importers.payloads import TIME, asks, calls_in, exchange, fields, lines, read, user


@pytest.mark.parametrize("tool", ["event.call.name", "$.event.call.name", "/event/call/name", "Event.Call.Name"])
def test_paths_enter_json_held_as_text(tool):
    text = lines(
        {"event": "start"},
        {"event": {"call": '{"name": "find", "args": {"q": 1,  "q": 2}}'}, "id": "a", "ms": TIME * 1000},
    )
    calls = calls_in(text, f"tool={tool}", "arguments=event.call.args", "time=ms")
    assert fields(calls, "tool", "arguments", "id", "time") == [("find", '{"q": 1,  "q": 2}', "a", TIME)]


def test_a_star_gives_a_call_for_each_item():
    text = lines({"run": "r", "steps": [{"fn": "a", "in": {}, "by": "u1"}, {"note": "x"}, {"fn": "b", "by": "u2"}]})
    calls = calls_in(text, "tool=steps[*].fn", "arguments=steps[*].in", "trace=run", "context.user_id=steps[*].by")
    assert fields(calls, "tool", "arguments", "trace", "context", "position") == [
        ("a", "{}", "r", {"user_id": "u1"}, "steps[0]"),
        ("b", None, "r", {"user_id": "u2"}, "steps[2]"),
    ]


def test_columns_of_a_table():
    text = 'Function Name;Call.Input;Who\nfind;"{""q"": 1}";u1\n'
    calls = calls_in(text, "tool=Function Name", "arguments=call.input", "context.user_id=who")
    assert fields(calls, "tool", "arguments", "context") == [("find", '{"q": 1}', {"user_id": "u1"})]


def test_context_can_be_mapped_on_any_format():
    text = lines({"auth": {"sub": "u9"}, **exchange([user("Look")], asks("a"), user="u1")})
    assert fields(calls_in(text), "context") == [{"user_id": "u1"}]
    assert fields(calls_in(text, "context.user_id=auth.sub"), "context") == [{"user_id": "u9"}]


@pytest.mark.parametrize("mapping", [("tool=fun", "arguments=in"), ("tool=fn", "arguments=inn")])
def test_a_path_that_matches_nothing_is_reported(mapping):
    _, (problem,) = read(lines({"fn": "find", "in": {}, "out": None}), *mapping, "result=out")
    assert "matches nothing" in problem.cause
    assert "fn, in, out" in problem.cause


@pytest.mark.parametrize("pair", ["tool", "tool=", "tol=name", "context.=a"])
def test_a_mistaken_mapping_is_refused(pair):
    with pytest.raises(InspectorError, match="--map"):
        ReadOptions.parse(None, [pair])
