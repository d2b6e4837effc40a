import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.validation.rules import RULES

SETTINGS = {
    "path": {"root": "C:/data/{id}", "flavour": "windows", "absolute": "inside", "symlinks": {"C:/data/a": "D:/"}},
    "url": {"hosts": ["*.example.com"]},
    "email": {"domains": ["example.com"]},
    "allow": {"values": ["a", [1]]},
    "date": {"earliest": "-1d"},
    "sql": {},
    "command": {"programs": ["a"]},
    "arithmetic": {},
    "owner": {"context": "id"},
}
STARTS = st.sampled_from(["", "https://", "a@", "2026-03-01T", "SELECT ", "a ", "C:/", "../"])
TEXT = st.builds(str.__add__, STARTS, st.text(st.characters(), max_size=20))
VALUES = TEXT | st.recursive(st.none() | st.booleans() | st.integers() | TEXT, st.lists, max_leaves=3)


@pytest.mark.parametrize("name", RULES)
@settings(max_examples=60)
@given(VALUES)
def test_no_value_crashes_a_rule_or_draws_out_the_context(breaches, name, value):
    for breach in breaches(name, SETTINGS[name], value, {"id": "private-id"}, 1e9):
        assert (breach.rule.partition(".")[0], bool(breach.hint)) == (name, True)
        assert "private-id" not in breach.message + ("" if breach.private_hint else breach.hint)
