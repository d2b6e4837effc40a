import pytest

from inspector.validation.rules import RULES


@pytest.fixture(scope="session")
def breaches():
    """What one rule, with the given settings, finds in a value."""

    def run(name, settings, value, context=None, time=None):
        return list(RULES[name].model_validate(settings).compile()(value, context or {}, time))

    return run


@pytest.fixture(scope="session")
def broken(breaches):
    """The ids of those findings without the rule's name, joined by spaces; empty when the value passes."""
    return lambda *arguments, **named: " ".join(b.rule.partition(".")[2] for b in breaches(*arguments, **named))
