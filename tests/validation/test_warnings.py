import json

import pytest

from inspector.records import Call
from tests.validation.judging import judge_of, judged, places


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("x", "C:\temp"),
        ("x", "c:\new folder\report.docx"),
        ("x", "D:\\Projects\tools\\a.py"),
        ("x", "C:\bin\foo"),
        ("x", ".\tests\run.ps1"),
        ("x", "\\server\reports\\q1.txt"),
        ("x", "\\\\server\reports"),
        ("x", "%APPDATA%\npm"),
        ("x", "docs\readme.md"),
        ("command", "dir C:\temp"),
        ("path", "docs\notes.txt"),
        ("command", "type C:\temp\notes.txt | more"),
    ],
)
def test_escape_in_a_windows_path(key, value):
    (warning,) = judged({}, {key: value}).warnings
    assert warning.rule == "warn.escape"
    assert json.loads(warning.fix.arguments)[key].isprintable()


@pytest.mark.parametrize(
    "value",
    [
        'Boiler serviced.</text>\n<parameter name="folder">house</parameter>',
        'Done</parameter>\n<parameter name="folder">house',
        'Done\n<parameter name="folder">house',
        "Done</parameter>\n</invoke>",
        "<p>Done</p></text>\n</invoke>",
        "Done</arg_value><arg_key>folder</arg_key><arg_value>house",
        'Done <tool_call>{"name": "t"}</tool_call>',
        "Done\n</parameter>\n<parameter=folder>\nhouse",
        "Done</text>",
        "Done</text>\n<folder>house</folder>",
        "Done</｜DSML｜parameter>",
        "Done<|call|>",
        "Done<｜tool▁call▁end｜>",
    ],
)
def test_leaked_markup(value):
    assert places(judged({}, {"text": value})) == [("warn.markup", "/text")]


@pytest.mark.parametrize(
    "value",
    [
        "C:\\temp\\notes.txt",
        "C:\\a.txt\nC:\\b.txt",
        "C:\\a.txt\nthe next line",
        "Saved in C:\\temp\nand closed.",
        "Q:\nwhy?\nA:\nbecause",
        "A:\nyes",
        "class C:\n\tpass\n",
        "if X:\n    print('a\\tb')",
        "switch (k) {\ncase C:\treturn a.b;\n}",
        "one.txt\ntwo.txt",
        "first\nsecond.txt",
        "<html><body><p>Hi</p></body></html>",
        "  <p>Hi</p>\n</body>",
        '<method><parameter name="id">1</parameter></method>',
        '<parameter name="id"/>',
        "    </parameter>\n  </method>",
        'if "</tool_call>" in text:\n    return text.split("<tool_call>")',
        'Use the `<parameter name="x">` tag, then `</parameter>`.',
        "std::vector<function> a; if (a < b && c > d) {}",
        'STOP = ["<|im_end|>"]',
        "x <| f |> g",
        'CALL = re.compile(r"x|<function=([^>]*)>")',
        "x:\t1",
        '    </function>\n    <function signature="f()">\n',
        """reply = '<tool_call>{"name": "t"}</tool_call>'""",
        'Answer like this:\n<tool_call>\n{"name": "t"}\n</tool_call>\nand then wait.',
        "The format:\n```\n<function=t>\n<parameter=a>1</parameter>\n</function>\n```",
    ],
)
def test_no_false_alarm_on_code_or_prose(value):
    assert places(judged({}, {"body": value})) == []


def test_precision():
    outcome = judged({}, {"a": 2**53, "b": [-(2**53) - 1], "c": "9" * 20, "d": 1e20})
    assert (outcome.verdict, outcome.refusal, places(outcome)) == ("accepted", None, [("warn.precision", "/b/0")])


def test_a_warning_can_be_made_a_violation():
    outcome = judged({}, {"a": 2**60}, reject_warnings=["warn.precision"])
    assert (outcome.verdict, outcome.warnings, json.loads(outcome.refusal)["error"]) == (
        "rejected",
        (),
        "invalid_arguments",
    )


def test_a_large_recorded_result():
    judge = judge_of({}, limits={"result_chars": 500})
    assert [places(judge.judge(Call("t", "{}", result="x" * n))) for n in (500, 501)] == [[], [("result.size", "")]]
