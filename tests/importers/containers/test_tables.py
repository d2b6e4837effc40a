import csv
import io

import pytest

from tests.importers.payloads import TIME, calls_in, fields, read

ARGUMENTS = ['{"q": "a;b, c"}', '{\r\n  "q": "é"\r\n}', ""]


def table(header=("tool", "arguments", "time", "context.user_id"), above=(), separator=","):
    text = io.StringIO()
    rows = [("find", arguments, TIME * 1000, "u1") for arguments in ARGUMENTS]
    csv.writer(text, delimiter=separator).writerows([*above, header, *rows, ("", "", "", "")])
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        table(),
        table(separator=";"),
        table(separator="\t"),
        table(separator="|"),
        "sep=;\r\n" + table(separator=";"),
        table(header=("Tool", " ARGUMENTS ", "Time", "Context.User Id")),
        table(above=[("Tool calls, March",), ()]),
        table(above=[("Report", "", "", ""), ("Exported by", "ops", "", "")], separator=";"),
    ],
    ids=range(8),
)
def test_a_table_as_spreadsheets_save_it(text):
    expected = [("find", arguments, TIME, {"user_id": "u1"}) for arguments in ARGUMENTS]
    assert fields(calls_in(text), "tool", "arguments", "time", "context") == expected


def test_a_space_after_each_separator_is_not_part_of_the_value():
    assert fields(calls_in('tool, arguments\nfind, "{""q"": 1, ""r"": 2}"\n'), "arguments") == ['{"q": 1, "r": 2}']


def test_bad_rows_are_reported_by_line():
    calls, problems = read('tool,arguments\nfind,{"q": 1, "r": 2}\nfind,{}\nfind,"{""q')
    assert (fields(calls, "line"), fields(problems, "line")) == ([3], [2, 4])


def test_an_ambiguous_date_is_not_guessed():
    (call,), (problem,) = read("tool,arguments,time\nfind,{},01/03/2026\n")
    assert (call.time, "01/03/2026" in problem.cause) == (None, True)


def test_a_long_cell():
    assert len(calls_in(f"tool,arguments\nfind,{'x' * 300_000}\n")[0].arguments) == 300_000
