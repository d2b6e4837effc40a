"""Fuzz the command splitter against shlex: `python tests/fuzz/command.py -max_total_time=60` (needs atheris)."""

import shlex
import sys

import atheris

with atheris.instrument_imports(include=["inspector"]):
    from inspector.validation.rules.command import CommandRule, ShellSyntaxError, split_words

check = CommandRule(programs=["ls"], options=["-l", "-a", "--color"]).compile()


def one_input(data: bytes) -> None:
    text = "ls " + data.decode(errors="surrogateescape")
    breaches = check(text, {}, None)
    try:
        words = split_words(text)
    except ShellSyntaxError:
        assert breaches
        return
    # shlex keeps the backslash before $ and ` within double quotes, where a shell drops it.
    assert "\\$" in text or "\\`" in text or words == shlex.split(text)
    assert split_words(shlex.join(words)) == words


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
