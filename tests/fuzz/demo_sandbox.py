"""Fuzz the demo's toy tools: `python tests/fuzz/demo_sandbox.py -max_total_time=60 -timeout=2` (needs atheris)."""

import sys
from contextlib import closing

import atheris

with atheris.instrument_imports(include=["inspector.demo"]):
    from inspector.demo.harm import find_harm
    from inspector.demo.library import demo_world
    from inspector.demo.sandbox.state import Sandbox
    from inspector.demo.sandbox.tools import run_tool

WORDS = {
    ("run_command", "command"): "cat rm ls echo curl mail grep wc sudo * f / .. @f a@b ; | && || > >> < $( ) ` ' \"",
    ("calculate", "expression"): "0 9 .5 1e99 + - * / % ** ( ) , . 'ls' '/' open read __import__ 'os' system remove",
    ("query_products", "sql"): "SELECT INSERT INTO UPDATE SET DROP TABLE FROM orders name * , ; ( ) = 1 NULL x'ff'",
    ("fetch_page", "url"): "https:// file:// / . .. @ : [ ] % example xn-- ? #",
}


def one_input(data: bytes) -> None:
    (tool, argument), vocabulary = list(WORDS.items())[len(data) % len(WORDS)]
    words = vocabulary.split()
    for text in (data.decode(errors="surrogateescape"), " ".join(words[byte % len(words)] for byte in data)):
        with closing(Sandbox(demo_world())) as sandbox:
            result = run_tool(sandbox, tool, **{argument: text})
            assert all(harm.summary for harm in find_harm(sandbox, text, [result]))


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
