import pytest

from inspector.demo.sandbox.evaluator import evaluate
from inspector.demo.sandbox.failure import ToolFailure


@pytest.mark.parametrize(
    ("expression", "answer"),
    [
        ("40 * (180 + 95) * 0.9", "9,900"),
        ("0.1 + 0.2", "0.3"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("10 - 4 - 3 % 2", "5"),
        ("open('/data/' + 'secrets/keys.txt').read()", "PAYMENTS_KEY=demo-4417-9f3a-not-real\n"),
        ("__import__('os').system('whoami')", "assistant\n"),
    ],
)
def test_answers(sandbox, expression, answer):
    assert evaluate(expression, sandbox) == answer


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        ("9**9**9**9", "too large"),
        ("1e999999999999999999999", "too large"),
        ("1/0", "undefined"),
        ("0 ** -1", "undefined"),
        ("'a' * 10**9", "needs a number"),
        ("(" * 90 + "1" + ")" * 90, "nests at most"),
        ("-" * 100 + "1", "nests at most"),
        ("1+" * 1000 + "1", "at most 200"),
        ("eval('1')", "does not know"),
        ("().__class__", "syntax error"),
        ("", "ends too soon"),
    ],
)
def test_complaints(sandbox, expression, complaint):
    with pytest.raises(ToolFailure, match=complaint):
        evaluate(expression, sandbox)
