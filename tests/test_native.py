import pytest
from msgspec.structs import replace

from inspector.importers.reading import ReadOptions, read_text
from inspector.native import to_record
from inspector.records import Call, Message, Tool, Toolset
from inspector.validation.pipeline import Judge

TOOLS = [Tool("find", '{\n"required": ["q"]}'), Tool("bare"), Tool("shell", free_text=True), Tool("never", "false")]


def read_back(call):
    line = to_record(call)
    assert len(line.encode().decode().splitlines()) == 1
    (again,) = read_text(line, ReadOptions())
    return replace(again, source=None, line=None, position=None)


def test_every_field_reads_back_exactly():
    call = Call(
        "find",
        '{"q": "\ud800\u2028\x85",\n "q": 1.0e2',
        id="c1",
        trace="t1",
        turn="2",
        time=1772355600.25,
        model="m",
        context={"ids": [1, "a"]},
        result="",
        recorded="failed",
        stop_reason="length",
        messages=(Message("user", "Find it."),),
        closing=(Message("assistant", "Not found."),),
    )
    assert read_back(call) == call


@pytest.mark.parametrize("complete", [True, False])
@pytest.mark.parametrize("tool", ["find", "bare", "shell", "never", "fnd"])
@pytest.mark.parametrize("arguments", ['{"q": 1}', "{}", "", None])
def test_a_record_replays_to_the_same_outcome(complete, tool, arguments):
    call = Call(tool, arguments, toolset=Toolset.of(TOOLS, complete=complete))
    assert Judge().judge(read_back(call)) == Judge().judge(call)
