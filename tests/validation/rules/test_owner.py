import pytest

RULE = {"context": "id"}


@pytest.mark.parametrize(("value", "own"), [("a", "a"), (0, 0), ("b", ["a", "b"]), (2, [1, 2])])
def test_the_callers_own_id_passes(broken, value, own):
    assert broken("owner", RULE, value, {"id": own}) == ""


@pytest.mark.parametrize(
    ("value", "own"),
    [
        ("A", "a"),
        ("a", "ab"),
        ("", "a"),
        ("7", 7),
        (True, 1),
        (None, "a"),
        ("a", []),
        (["a", "b"], "a"),
        ("a", {"a": 1}),
    ],
)
def test_anything_else_is_a_mismatch(broken, value, own):
    assert broken("owner", RULE, value, {"id": own}) == "mismatch"


@pytest.mark.parametrize("context", [{}, {"id": None}])
def test_null_does_not_match_a_caller_with_no_id(broken, context):
    assert broken("owner", RULE, None, context) == "no_context"


def test_only_the_private_hint_names_the_callers_id(breaches):
    (breach,) = breaches("owner", RULE, "theirs", {"id": "secret"})
    assert ("secret" in breach.message, "secret" in breach.hint, breach.private_hint) == (False, True, True)
