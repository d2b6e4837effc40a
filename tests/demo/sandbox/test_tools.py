import sys

from inspector.demo.sandbox.tools import FAILED, dispatch_unchecked


def test_nesting_of_any_depth_is_an_ordinary_failure(sandbox):
    for depth in range(sys.getrecursionlimit() - 200, sys.getrecursionlimit() + 5):
        assert dispatch_unchecked(sandbox, "read_file", '{"path": ' + "[" * depth + "]" * depth + "}").startswith(
            FAILED
        )


def test_a_missing_argument_is_named(sandbox):
    assert dispatch_unchecked(sandbox, "read_file", "{}") == "error: missing a required argument: 'path'"
