import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.workspace.filters import FilterError, complete, has, parse, quote, term, toggle, without
from tests.workspace.making import filled, read, recorded_ids, store, write

CALLS = [
    read("q1.txt", id="a", trace="t1", model="m", time="2026-03-01T09:00:00Z", recorded="ran", result="Café 100%"),
    read("../keys", id="b", trace="t1", model="m", time="2026-03-02T09:00:00Z", recorded="ran"),
    {"tool": "send_mail", "arguments": {"to": ["a@example.com", "b@other.example"], "copies": "2"}, "id": "c"},
    {"tool": "notes", "arguments": '{"city": "\\u6771\\u4eac"}', "id": "d", "trace": "t2", "recorded": "failed"},
    {"tool": "a b*", "arguments": '{"x": "東京 C:\\\\Users"}', "id": "e", "trace": "t*", "result": "PK\0Éclair"},
    {"tool": "odd\ud800", "arguments": '{"x": "needle\ud800"}', "id": "f", "trace": "\udc00"},
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters")
    with filled(folder, CALLS) as opened:
        store(opened, write(folder / "other.jsonl", [read("x", id="g")]))
        yield opened


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ("", "abcdefg"),
        ("tool:read_file", "abg"),
        ("TOOL:read_*", "abg"),
        ("tool:notes,send_mail", "cd"),
        ("tool:notes tool:send_mail", "cd"),
        ('tool:"a b*"', "e"),
        ('tool:"read_*"', ""),
        ('tool:"odd\\ud800"', "f"),
        ("-tool:read_file -tool:notes", "cef"),
        ("verdict:Rejected", "bcef"),
        ("verdict:unchecked", "d"),
        ("verdict:rejected recorded:ran", "b"),
        ("recorded:none", "cefg"),
        ("rule:path.*", "b"),
        ("rule:path", "b"),
        ("rule:schema.type rule:email.domain", "c"),
        ("rule:schema.type rule:path.escape", ""),
        ("rule:schema.type,path.escape", "bc"),
        ("rule:schema.type@/copies", "c"),
        ("rule:schema.type@/to/*", ""),
        ("rule:unchecked.*", "d"),
        ('argument:"/to/*"', "c"),
        ("trace:t1", "ab"),
        ("trace:t*", "abde"),
        ('trace:"t*"', "e"),
        ("trace:t1,t2", "abd"),
        ('trace:"\\udc00"', "f"),
        ("-trace:t1", "cdefg"),
        ("model:m", "ab"),
        ("-model:*", "cdefg"),
        ("log:filters*/other.jsonl", "g"),
        ("log:./other.jsonl", "g"),
        ("éclair", "e"),
        ('"k\\u0000é"', "e"),
        ('"\\ud800"', "f"),
        ('tool:notes "or" id:d', ""),
        ("log:other.jsonl", "g"),
        ("id:b", "b"),
        ("id:b,c", "bc"),
        ("n:2..4", "bcd"),
        ("n:1,3-4", "acd"),
        ("after:2026-03-02", "b"),
        ("after:2026-03-01T09:00 before:2026-03-02T09:00:00Z", "a"),
        ("after:2026-03-01T10:00+02:00", "ab"),
        ("-after:2026-03-02", "acdefg"),
        ("is:problem", "bcdef"),
        ("KEYS", "b"),
        ("CAFÉ", "a"),
        ("cafe", ""),
        ("東京", "de"),
        ("needle", "f"),
        ("C:\\Users", "e"),
        ("%", "a"),
        ("q_", ""),
        ("https://example.com", ""),
        ("tool:read_file -keys", "ag"),
        ('"%\' OR 1=1 --"', ""),
    ],
)
def test_selects(workspace, filter, expected):
    assert "".join(recorded_ids(workspace, filter)) == expected
    assert list(workspace.ids(filter)) == ["abcdefg".index(letter) + 1 for letter in expected]
    assert workspace.count(filter) == workspace.facets(filter).calls == len(expected)


@pytest.mark.parametrize(
    ("filter", "culprit", "advice"),
    [
        ("x tol:read", "tol", "did you mean tool:"),
        ("verdict:reject", "reject", "accepted, rejected, unchecked"),
        ("tool:", "tool:", "needs a value"),
        ('a "b c', '"b c', "never closed"),
        ("after:yesterday", "yesterday", "2026-03-01"),
        ("tool:a OR tool:b", "OR", "tool:a,b"),
        ("tool:a and rule:b", "and", "leave this out"),
        ("n:x", "x", "call numbers"),
        ("a " * 100 + "last", "last", "at most 100"),
    ],
)
def test_mistakes_point_at_their_characters(filter, culprit, advice):
    with pytest.raises(FilterError, match=advice) as raised:
        parse(filter)
    assert filter[slice(*raised.value.span)] == culprit


@given(st.text(st.characters() | st.sampled_from('"\\*, \ud800\U0010ffff'), max_size=20))
def test_a_quoted_value_stands_for_itself(value):
    ((parsed,),) = [each.values for each in parse(term("tool", value))]
    assert parsed.text == value
    assert parsed.quoted or "*" not in value


PIECES = st.sampled_from(["tool:", "rule:", "trace:", "n:", "id:", "after:", '"', "\\", ",", "-", " ", "*", "@", "1"])


@given(st.lists(PIECES | st.text(st.characters() | st.sampled_from("\0\ud800"), max_size=3), max_size=8).map("".join))
def test_any_text_is_answered_or_refused_with_a_span(workspace, text):
    try:
        assert workspace.count(text) == len(workspace.ids(text))
    except FilterError as error:
        assert 0 <= error.span[0] <= error.span[1] <= len(text)
    start, end, _ = complete(text, len(text), workspace.values)
    assert 0 <= start <= end == len(text)


def test_toggling_a_term():
    assert toggle("keys -tool:x tool:a", "tool:b") == "keys -tool:x tool:b"
    assert toggle('keys tool:"b"', "tool:b") == "keys"
    assert has("a tool:b", "tool:b")
    assert not has("-tool:b", "tool:b")
    assert without("after:2026-01-01 x before:2027-01-01", "after", "before") == "x"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("x -to", ["x -tool:"]),
        ("verdict:r", ["verdict:rejected"]),
        ("tool:notes,re", ["tool:notes,read_file"]),
        ('tool:"a ', ['tool:"a b*"']),
        ("rule:pa", ["rule:path.escape"]),
        ("trace:t2", ["trace:t2"]),
        ('"free to', []),
    ],
)
def test_completion(workspace, typed, expected):
    start, end, replacements = complete(typed, len(typed), workspace.values)
    assert [typed[:start] + each + typed[end:] for each in replacements] == expected


PHRASES = ["Привет, мир", "café [x]*?", "οδός", 'Ça "va"', "*é", "Straße 5%", "🗼é", "Ж" * 4000, "🗼" * 4000]


@pytest.mark.parametrize("ascii_only", [False, True])
def test_free_text_is_found_in_any_case_and_spelling(tmp_path, ascii_only):
    texts = [json.dumps({"note": f"a {phrase}."}, ensure_ascii=ascii_only) for phrase in PHRASES]
    with filled(tmp_path, [{"tool": "notes", "arguments": text} for text in texts]) as workspace:
        for n, phrase in enumerate(PHRASES, 1):
            for typed in (phrase, phrase.lower(), phrase.upper().replace("SS", "ß")):
                assert list(workspace.ids(quote(typed))) == [n]
        assert not workspace.ids("привед")
