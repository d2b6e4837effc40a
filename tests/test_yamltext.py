import pytest

from inspector.yamltext import YamlError, load_yaml


def test_scalars_are_read_as_jsons_would_be():
    text = (
        "[2026-03-01, no, '1', 007, 12345678901234567890123, 1.5e3, true, ~, !!binary aGk=, !!python/name:os.system x]"
    )
    assert load_yaml(text) == ["2026-03-01", "no", "1", "007", 12345678901234567890123, 1500.0, True, None, b"hi", "x"]


def test_aliases_and_merges():
    assert load_yaml("a: &x {n: 1, m: 1}\nb: {m: 2, <<: *x}")["b"] == {"n": 1, "m": 2}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "words"),
    [(BOMB, "aliases expand"), ("a: " + "[" * 100_000, "nest"), ("&a [*a]", "alias"), ("a: 'cut", "not valid YAML")],
    ids=range(4),
)
def test_what_is_refused(text, words):
    with pytest.raises(YamlError, match=words):
        load_yaml(text)
