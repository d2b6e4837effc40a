import pytest

from inspector import InspectorError, Policy

RULE = "version: 1\ntools:\n  t:\n    arguments:\n      /a:\n"
BOMB = "context:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version: 1\nunknown_argument: allow", "p:2: unknown key unknown_argument; did you mean unknown_arguments?"),
        ('{\n "version": 1,\n "limits": {\n  "retrys": 1}}', "p:4: unknown key retrys; did you mean retries?"),
        ("tools:\n  t:\n    shema: {}", "p:3: unknown key shema; did you mean schema?"),
        ("formats: asert", 'p:1: formats: "asert" is not allowed; did you mean assert?'),
        ("limits:\n  retries: -1", "p:2: retries: should be greater than or equal to 0, got -1"),
        ("limits:\n  retries: true", "p:2: retries: should be a valid integer, got true"),
        (
            "reject_warnings:\n  - warn.escape\n  - warn.markdown",
            'p:3: reject_warnings: "warn.markdown" is not allowed; did you mean warn.markup?',
        ),
        (RULE + "        pth: {root: /a}", "p:6: unknown rule pth; did you mean path?"),
        (
            RULE + "        path:\n          root: /a\n          flavor: posix",
            "p:8: unknown key flavor; did you mean flavour?",
        ),
        ("limits: {retry: 1}", "p:1: unknown key retry; did you mean retries?"),
        (RULE + "        root: /a", "p:6: root is not a rule but a setting; put it under path"),
        (RULE + "        maximum: 5", "p:6: maximum is not a rule but a setting; put it under schema"),
        (RULE + "        schema: {maximun: 5}", "p:6: unknown keyword maximun; did you mean maximum?"),
        ("tools:\n  t: {inject: [/me]}", "p:2: inject: takes names, not pointers; did you mean me?"),
        (RULE + "        path: {}", "p:6: path needs root"),
        (
            "tools:\n  t:\n    arguments:\n      to[*].a: {}",
            "p:4: to[*].a is not a JSON pointer; did you mean /to/*/a?",
        ),
        ("tools: [a]", 'p:1: tools: expected keys and values, got ["a"]'),
        ("tools:\n  t: {}\n  t: {}", 'p:3: duplicate key "t"'),
        ("tools:\n\tt: {}", "p:2: YAML is indented with spaces, not tabs"),
        ("refusal: {style: template}", "p:1: refusal: style: template needs a template"),
        ("version: 2\nnew_key: 1", "p:1: version 2 needs a newer Tool-Call Inspector"),
        (BOMB, "p: its aliases expand to more than 1,000,000 values"),
    ],
)
def test_a_mistake_names_its_line_and_the_way_out(text, message):
    with pytest.raises(InspectorError) as raised:
        Policy.parse(text, "p")
    assert str(raised.value) == message


@pytest.mark.parametrize(
    "text",
    [
        "",
        "- a",
        "a: [",
        "context: &a {b: *a}",
        "context: {a: !!python/object/apply:os.getcwd []}",
        "context: {a: !!binary aGk=}",
        "context: {a: .inf}",
        "context: {[a]: b}",
        "context: {a: !!int x}",
        "a: 1\n---\nb: 2",
        "\x00",
        "[" * 5000,
        "refusal: {template: '{secret}'}",
        "tools: {t: {schema: text}}",
        RULE + "        schema: 5",
        RULE + "        - path",
        RULE,
    ],
)
def test_nothing_else_gets_past_as_a_crash(text):
    with pytest.raises(InspectorError, match=r"^p:"):
        Policy.parse(text, "p")


def test_every_mistake_is_reported_at_once():
    with pytest.raises(InspectorError) as raised:
        Policy.parse(RULE + "        pth: {}\nformat: x\n")
    assert [line for line, _ in raised.value.mistakes] == [6, 7]


def test_yaml_1_2_scalars_aliases_and_blanks():
    policy = Policy.parse(
        "context: &c {day: 2026-03-01, land: no, 1: =}\nlimits:\ntools:\n  t:\n  u: {schema: {<<: *c}}"
    )
    assert policy.context == policy.tools["u"].json_schema == {"day": "2026-03-01", "land": "no", "1": "="}
    assert (policy.limits.retries, policy.tools["t"].json_schema) == (2, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["context:\r\n  city: Malmö\r\n", '{\r\n\t"context": {"city": "Malmö"}}'])
def test_a_file_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "p").write_bytes(text.encode(encoding))
    assert Policy.load(tmp_path / "p").context == {"city": "Malmö"}


def test_unreadable_files(tmp_path):
    (tmp_path / "p").write_bytes("version: 1\n# Malmö".encode("cp1252"))
    with pytest.raises(InspectorError, match=r"p:2: .* save the file as UTF-8"):
        Policy.load(tmp_path / "p")
    with pytest.raises(InspectorError, match="cannot read"):
        Policy.load(tmp_path / "absent")
