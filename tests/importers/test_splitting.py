import gzip
import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.importers import splitting
from inspector.importers.reading import ReadOptions, read_log, read_part, split_log
from tests.importers.payloads import SCHEMA, asks, lines, reply

PLAIN = {"tool": "find", "arguments": "{}"}
LINES = [
    json.dumps(PLAIN | {"id": "", "trace": "t", "time": "2026-03-01T09:00:00.5+01:00", "context": {"u": 1}}),
    json.dumps(PLAIN | {"time": 1772355600000, "definition": SCHEMA, "tools": ["find"], "recorded": "ran"}),
    json.dumps(PLAIN | {"id": 7, "time": "2026-03-01 09:00", "result": {"a": 1}, "definition": None}),
    json.dumps(PLAIN | {"time": "0001-01-01T00:00:00Z", "messages": [{"role": "user", "text": "é"}]}),
    json.dumps(PLAIN, indent=1),
    '{"tool": "東京", "arguments": {"q": 1,  "q": 2.50}}\r',
    '{"tool": "find", "arguments": null, "result": "", "context": {}}',
    '{"tool": "find", "arguments": "\\ud83d", "cost": NaN}',
    '{"tool": "find", "argum',
    '{"tool": "find"}',
    "garbage",
    "",
]
SIZES = st.integers(1, 400) | st.just(100_000)


@given(st.lists(st.sampled_from(LINES), max_size=8), SIZES, SIZES, SIZES, st.sampled_from(["", "\n"]))
def test_parts_give_what_the_whole_does(tmp_path_factory, chosen, size, block, longest, ending):
    path = tmp_path_factory.getbasetemp() / "split.jsonl"
    path.write_bytes(("\n".join([json.dumps(PLAIN), *chosen]) + ending).encode())
    with patch.multiple(splitting, _BLOCK_BYTES=block, _LONGEST_AT_ONCE=longest):
        read = [item for part in split_log(path, ReadOptions(), size) for item in read_part(part)]
    assert read == list(read_log(path))


def test_splitting_can_resume(tmp_path):
    path = tmp_path / "log"
    path.write_bytes(lines(PLAIN, PLAIN, PLAIN).encode())
    (part,) = split_log(path, ReadOptions(), start=len(lines(PLAIN)), line=2)
    assert [call.line for call in read_part(part)] == [2, 3]


@pytest.mark.parametrize(
    "content",
    [
        lines(reply(asks("a"))).encode(),
        lines(PLAIN).encode("utf-16"),
        gzip.compress(lines(PLAIN).encode()),
        lines([PLAIN]).encode(),
    ],
    ids=range(4),
)
def test_other_files_are_read_in_order(tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    assert split_log(tmp_path / "log", ReadOptions()) is None
