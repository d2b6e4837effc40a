import pytest

RULE = {"values": ["eu", 1, False, None, [1, {"a": 0}]]}


@pytest.mark.parametrize("value", ["eu", 1, 1.0, False, None, [1.0, {"a": 0}]])
def test_equal_json_values_pass(broken, value):
    assert broken("allow", RULE, value) == ""


@pytest.mark.parametrize("value", ["EU", "eu ", "1", True, 0, "", ["eu"], [True, {"a": 0}], [1, {"a": False}], [1], {}])
def test_type_and_case_count_at_every_depth(broken, value):
    assert broken("allow", RULE, value) == "value"


def test_a_near_spelling_is_offered_the_listed_value(breaches):
    assert [breaches("allow", RULE, value)[0].replacement for value in (" EU", "1")] == ["eu", 1]


def test_a_long_list_and_a_long_value_are_cut(breaches):
    (breach,) = breaches("allow", {"values": list(range(1000))}, "x" * 10_000)
    assert (len(breach.message) < 400, breach.message.endswith("and 980 more")) == (True, True)
