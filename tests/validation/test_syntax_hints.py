import json

import pytest

from inspector.records import Call
from tests.validation.judging import judge_of, judged, places


@pytest.mark.parametrize(
    ("text", "words", "meant"),
    [
        ("", "empty", {}),
        (" \n", "empty", {}),
        ('{"a": 1}{"a": 1}', "glued", {"a": 1}),
        ('{}{"a": 1}', "glued", {"a": 1}),
        ('{"a": 1}\n{"a": 2}', "glued", None),
        ('{"a": 1}, {"a": 2}', "glued", None),
        ('{"a": 1}}', "too many", {"a": 1}),
        ('{"a": 1}, "b": 2}', "too early", {"a": 1, "b": 2}),
        ('{"a": 1}</tool_call>', "template tokens", {"a": 1}),
        ('<think>so {x}</think>{"a": 1}', "template tokens", {"a": 1}),
        ('[TOOL_CALLS]{"a": 1}', "template tokens", {"a": 1}),
        ('{"a": 1} Done.', "after", {"a": 1}),
        ('null{"a": 1}', "glued", {"a": 1}),
        ('"{"a": 1}"', "outer quotes", {"a": 1}),
        ('{{"a": 1}}', "doubled", {"a": 1}),
        ('"a": 1}', "opening brace", {"a": 1}),
        ('"a": {"b": 1}', "opening brace", {"a": {"b": 1}}),
        ("[1], [2]", "bare values", None),
        ("ls -la", "plain text", None),
        ("t(a='x')", "keyword arguments", None),
        ('{"a": 1}\n```', "fence", {"a": 1}),
        ('`{"a": 1}`', "backticks", {"a": 1}),
        ('{"a": (1, 2)}', "Python", {"a": [1, 2]}),
        ('{"a": """x\n"y" z"""}', "Python", {"a": 'x\n"y" z'}),
        (r'{"a": r"\d"}', "Python", {"a": r"\d"}),
        ("{'a': 'x", "Python.*cut off", None),
        (r'{"a": "\alpha \frac{1}{2}\n"}', "backslash", {"a": "\\alpha \\frac{1}{2}\n"}),
        (r'{\n"a": 1\n}', "outside a string", {"a": 1}),
        ('{"a": 1,, "b": 2}', "comma too many", {"a": 1, "b": 2}),
        ('{"a": [{} {}]}', "comma is missing", {"a": [{}, {}]}),
        ('{"a" 1}', "colon", None),
        ('{"a": ["x" "y"]}', "comma is missing", {"a": ["x", "y"]}),
        ('{"a": "x", (b) y"}', "not escaped", {"a": 'x", (b) y'}),
        ("{'a': 'it's ok'}", "Python", {"a": "it's ok"}),
        ('{"a": TRUE}', "lower case", {"a": True}),
        ('{"a": {"b": 1}', "cut off.*closing bracket", None),
        ('{"a": "x}', "cut off.*closing quote", None),
        ('{"a": "Po{"a": "Porto"}', "starts again", {"a": "Porto"}),
        ('{"a": }', "no value", None),
        ('{"a": [1}', "] must come", None),
        ('{"a": *.py, "b": 2026-01-02}', "double quotes", {"a": "*.py", "b": "2026-01-02"}),
        ('{"a": 007}', "leading zero", None),
        ('{"a": 60*60}', "expression", None),
        ('{"a": "x" + "y"}', "expression", None),
        ('{"a":\u00a01}', "U+00A0", {"a": 1}),
        ('{"a"："，"，"b": 2}', "full-width", {"a": "，", "b": 2}),
        ("{&quot;a&quot;: 1}", "HTML", {"a": 1}),
        ('```json\n{"a": 1}\n```', "fence", {"a": 1}),
        ('Sure:\n```\n{"a": "```x```"}\n```\nDone.', "fence", {"a": "```x```"}),
        ('```json\n{"a": 1,}\n```', "fence.*trailing comma", {"a": 1}),
        ('Here it is: {"a": 1}', "around", {"a": 1}),
        ('\ufeff{"a": 1}', "byte order", {"a": 1}),
        ("{'a': 'it\\'s \"so\"', 'b': None}", "Python", {"a": 'it\'s "so"', "b": None}),
        ('{"a": True, "b": "None"}', "Python", {"a": True, "b": "None"}),
        ('{"a": [1, 2,], "b": ",]",}', "trailing comma", {"a": [1, 2], "b": ",]"}),
        ('{"a": "é\nb"}', "raw newline", {"a": "é\nb"}),
        ('{"a": "x\ty"}', "raw tab", {"a": "x\ty"}),
        (r'{"a": "C:\Users\tom\new"}', "backslash", {"a": r"C:\Users\tom\new"}),
        (r'{"a": "\d+\n"}', "backslash", {"a": "\\d+\n"}),
        (r'{"a": "it\'s"}', "backslash", {"a": "it's"}),
        (r'{"a": "c:\users"}', "backslash", {"a": r"c:\users"}),
        (r'{"a": "C:\\dir\"}', "backslash", {"a": "C:\\dir\\"}),
        (r"{\"a\": 1}", "twice", {"a": 1}),
        ('{"a": "say "hi" now", "b": 1}', "not escaped", {"a": 'say "hi" now', "b": 1}),
        ('{"a": "say "hi""}', "not escaped", {"a": 'say "hi"'}),
        ('{"a": "the "red", not the blue"}', "not escaped", {"a": 'the "red", not the blue'}),
        ('{"a": "6", wide", "b": 1}', "not escaped", {"a": '6", wide', "b": 1}),
        ('{"a": "x = {"k": "v"}; y"}', "not escaped", {"a": 'x = {"k": "v"}; y'}),
        ('{"a": "x" "b": 1}', "comma is missing", {"a": "x", "b": 1}),
        ('{a: 1, b_2: "c: d"}', "double quotes", {"a": 1, "b_2": "c: d"}),
        ('{"a": 1 // one\n}', "comments", {"a": 1}),
        ("{“a”: 1}", "typographic", {"a": 1}),
        ('{"a": NaN}', "NaN", None),
        ('{"a": -Infinity}', "Infinity", None),
        ('{"a": "\\ud83d"}', "surrogate", None),
        ('{"a": "\ud83d"}', "surrogate", None),
        ('{"a": [1, 2', "cut off", None),
        ('{"a": tru', "cut off", None),
        ('{"a": "\\u00', "cut off", None),
        ('{"a": "\\ud83d', "cut off", None),
        ('{"a": 1.', "cut off", None),
        (json.dumps('{"a": 1}'), "double-encoded", {"a": 1}),
        (json.dumps(json.dumps('{"a": 1}')), "double-encoded", {"a": 1}),
        ('[{"a": 1}]', "wrapped", {"a": 1}),
        ("null", "{}", {}),
    ],
)
def test_cause_is_named_and_the_fix_is_what_was_meant(text, words, meant):
    (finding,) = judged({}, text).violations
    assert all(word in finding.hint for word in words.split(".*")), finding.hint
    assert (finding.fix and json.loads(finding.fix.arguments)) == meant


@pytest.mark.parametrize("stop_reason", ["length", "max_tokens", "MAX_TOKENS", "max_output_tokens"])
def test_a_token_limit_stop_makes_the_cause_certain(stop_reason):
    (finding,) = judge_of({}).judge(Call("t", '{"a": "x', stop_reason=stop_reason)).violations
    assert finding.hint.startswith("The text was cut off by the token limit")


@pytest.mark.parametrize("text", ["", "{}", '{"a": "x\ny'])
def test_a_token_limit_stop_explains_what_is_missing_too(text):
    (finding,) = judge_of({"required": ["a"]}).judge(Call("t", text, stop_reason="length")).violations
    assert "cut off by the token limit" in finding.hint
    assert finding.fix is None


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ('{"é🗼": x}', "x"),
        ('{\r\n "é": 1,\r\n "b": 東}', "東"),
        ('{"a": "é\n"}', "\n"),
        ('{"a": "🗼', "🗼"),
        ('{"a": "\\ud83d\\ude00 \\udc00"}', "\\udc00"),
        ('{"a": 1, "a": 2, x}', "x"),
        ('{"a": 1} é', "é"),
    ],
)
def test_span_is_the_offending_character(text, covered):
    (finding,) = judged({}, text).violations
    assert (finding.rule, text[slice(*finding.span)]) == ("json.syntax", covered)


def test_every_duplicate_and_overflow_is_reported():
    text = '{"a": {"k": 1, "\\u006b": 2}, "b": [1e999, -1E+400], "a": 3}'
    outcome = judged({}, text)
    assert [(f.rule, f.pointer, text[slice(*f.span)]) for f in outcome.violations] == [
        ("json.duplicate", "/a/k", '"\\u006b"'),
        ("json.number", "/b/0", "1e999"),
        ("json.number", "/b/1", "-1E+400"),
        ("json.duplicate", "/a", '"a"'),
    ]


@pytest.mark.parametrize(
    "number", ["9" * 4301, "-" + "9" * 5000, "1" * 400 + ".5", "1e0999", "0." + "0" * 5000 + "1e9999"]
)
def test_huge_numbers(number):
    assert places(judged({}, f'{{"a": {number}}}')) == [("json.number", "/a")]


@pytest.mark.parametrize(("depth", "expected"), [(200, []), (201, ["size.depth"]), (100_000, ["size.depth"])])
def test_nesting_limit(depth, expected):
    text = '{"a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    assert [finding.rule for finding in judged({}, text).violations] == expected


def test_brackets_in_strings_are_not_nesting():
    assert judged({}, {"a": "[" * 500}).verdict == "accepted"


def test_long_keys_count_towards_nesting_only_above_other_values():
    assert judged({}, {"k" * 5000: 1, "a": [[1]] * 3000}).verdict == "accepted"
    assert places(judged({}, {"k" * 1500: [{"k" * 1500: [1]}]})) == [("size.depth", "")]
