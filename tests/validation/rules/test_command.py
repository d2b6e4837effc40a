import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.validation.rules.command import ShellSyntaxError, split_words

RULE = {"programs": ["ls", "git"], "options": ["-l", "-a", "-e", "-x", "-c", "--color", "--format=short"]}
EXPECTED = {
    "": [
        *("ls", "  ls\t-l  -a ", "ls -la 東京", "ls --color=auto -- -", "git log HEAD~1 --format=short a#b 50% a,b@c"),
        *("ls 'a; $(b) *'", 'ls "it\'s (1) \\$5"', "ls a\\ b\\;c ''", "l's' -\"l\""),
        'git grep "done$"',
        ["ls", "-l", "a; b $(c).txt"],
    ],
    "syntax": [
        *("", " ", None, [], ["ls", 1], ["ls", "a\0"], ["ls", "|", "wc"], ["ls", "2>&1"], ["A=b", "ls"]),
        *("ls;id", "ls && id", "ls | id", "ls &", "ls\nid", "ls\rid", "ls > a", "ls <(id)", "ls `id`", "ls $HOME"),
        *('ls "$(id)"', 'ls "`id`"', "ls $'\\x2dR'", "ls${IFS}a", "ls *", "ls a?", "ls [a]", "ls {-R,a}", "(ls)"),
        *("ls ~", "ls a=~/b", "ls # a", "A=b ls", "ls 'a", 'ls "a', "ls \\", "ls -\\\nR", 'ls "-\\\nR"', "ls 'a\0'"),
    ],
    "program": ["rm -rf a", "/bin/ls", "./ls", "LS", "lsof", "env ls", "'ls -l'", "ls\xa0-l", ["ls -l"], "! ls"],
    "option": [
        *(
            "ls -R",
            "ls -lR",
            "ls '-R'",
            "ls \\-R",
            "ls ''-R",
            "ls a -R",
            "ls -e -- -R",
            "ls -exec",
            "ls -l=a",
            "ls -l-",
        ),
        *("ls --col", "ls --colors", "git --format=long", "ls --=a", ["ls", "-R"]),
    ],
}


@pytest.mark.parametrize(("value", "expected"), [(v, rule) for rule, values in EXPECTED.items() for v in values])
def test_commands(broken, value, expected):
    assert broken("command", RULE, value) == expected


def test_an_option_that_yaml_reads_as_a_number_is_still_an_option(broken):
    assert broken("command", {"programs": ["ls"], "options": [-1]}, "ls -1") == ""


def test_no_option_is_allowed_by_default_and_the_hint_shows_the_words(breaches):
    (breach,) = breaches("command", {"programs": ["ls"]}, "ls -l 'a b'")
    assert (breach.rule, breach.hint) == ("command.option", 'Read as the program ls with the words ["-l", "a b"].')


@settings(max_examples=500)
@given(st.text("ab -'\"\\\t\n#~=;", max_size=10))
def test_accepted_text_splits_as_shlex_splits_it(text):
    try:
        words = split_words(text)
    except ShellSyntaxError:
        return
    assert words == shlex.split(text)


@given(st.lists(st.text(st.characters(exclude_characters="\0")), max_size=4))
def test_properly_quoted_words_come_back_whole(words):
    assert split_words(shlex.join(words)) == words
