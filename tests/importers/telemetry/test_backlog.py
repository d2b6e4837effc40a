import pytest

from inspector.importers.telemetry import backlog
from tests.importers.payloads import fields
from tests.importers.spans import call_part, calls_of, chat, run, span


@pytest.mark.parametrize("limit", [("STEPS_IN_MEMORY", 7), ("CHARS_IN_MEMORY", 5_000)])
def test_a_file_sorted_by_span_name_reads_the_same_from_the_temporary_database(monkeypatch, limit):
    traces = [f"t{number}\ud800" for number in range(30, 0, -1)]
    spans = [span("m", 1, chat("\ud800" * 300, call_part("c1")), trace=trace) for trace in traces]
    spans += [span("r", 2, run("c1", returned=trace), trace=trace) for trace in traces[::-1]]
    in_memory = calls_of(*spans)
    monkeypatch.setattr(backlog, *limit)
    spilled = calls_of(*spans)
    assert spilled == in_memory
    assert fields(spilled, "result") == traces
    assert len({id(call.toolset) for call in spilled}) == 1


def test_a_trace_too_long_for_memory_is_cut_between_turns(monkeypatch):
    monkeypatch.setattr(backlog, "STEPS_IN_MEMORY", 5)
    spans = []
    for number in range(40):
        spans += [
            span(f"m{number}", number, chat(call_part(f"c{number}"))),
            span(f"r{number}", number + 0.6, run(f"c{number}")),
        ]
    assert fields(calls_of(*spans), "id", "result") == [(f"c{number}", "found") for number in range(40)]
