"""Time `check`, `import` and `replay` beside their yardsticks: `python tests/benchmarks/throughput.py [CALLS]`.

The same calls are checked as a native log, as OpenAI responses and as OTLP spans. The yardstick for all three is the
json + jsonschema script on the native log, which is the least work for it.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from timing import HERE, INSPECTOR, SQLITE_UTILS, measure, workload

Json = dict[str, Any]

OWN_TIME = """
import atexit, time
from inspector.cli.main import main
atexit.register(lambda: print(time.process_time()))
main()
"""


def openai_lines(calls: list[Json]) -> list[Json]:
    """A Chat Completions request and response for each call."""
    return [
        {
            "request": {
                "model": "m",
                "user": call["context"]["customer_id"],
                "messages": [{"role": "user", "content": f"Carry on with {call['id']}."}],
            },
            "response": {
                "id": f"chatcmpl-{call['id']}",
                "object": "chat.completion",
                "created": int(datetime.fromisoformat(call["time"]).timestamp()),
                "choices": [
                    {
                        "finish_reason": "tool_calls",
                        "message": {
                            "role": "assistant",
                            "tool_calls": [
                                {
                                    "id": call["id"],
                                    "type": "function",
                                    "function": {"name": call["tool"], "arguments": call["arguments"]},
                                }
                            ],
                        },
                    }
                ],
            },
        }
        for call in calls
    ]


def otlp_lines(calls: list[Json]) -> list[Json]:
    """One export for a trace, with an execute_tool span for each call."""

    def span(call: Json) -> Json:
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": call["tool"],
            "gen_ai.tool.call.id": call["id"],
            "gen_ai.tool.call.arguments": call["arguments"],
            "user.id": call["context"]["customer_id"],
        }
        return {
            "traceId": call["trace"][1:].zfill(32),
            "spanId": call["id"][5:].zfill(16),
            "name": f"execute_tool {call['tool']}",
            "startTimeUnixNano": str(int(datetime.fromisoformat(call["time"]).timestamp()) * 10**9),
            "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
        }

    return [{"resourceSpans": [{"scopeSpans": [{"spans": [span(call) for call in calls]}]}]}]


def converted(log: Path, lines_of: Callable[[list[Json]], list[Json]]) -> Path:
    path = log.with_name(f"{lines_of.__name__}.jsonl")
    with log.open(encoding="utf-8") as source, path.open("w", encoding="utf-8") as target:
        for _, trace in groupby(map(json.loads, source), key=lambda call: call["trace"]):
            target.writelines(json.dumps(line, ensure_ascii=False) + "\n" for line in lines_of(list(trace)))
    return path


def verify(output: Path) -> None:
    expected = Counter(json.loads(output.with_name("expected.json").read_text()))
    del expected["accepted"]
    with output.open(encoding="utf-8") as lines:
        got = Counter(json.loads(line)["violations"][0]["rule"] for line in lines)
    if got != expected:
        sys.exit(f"wrong answer: {dict(got)}, expected {dict(expected)}")


def main(folder: Path, calls: int) -> None:
    log, policy = workload(folder, calls)
    output, database = folder / "out", folder / "workspace.db"
    rejected = ("--only", "rejected", "--format", "jsonl")
    script = measure(sys.executable, HERE / "baselines.py", "script", folder)
    print(f"{calls:,} calls; json + jsonschema script: {script}")
    # The other formats call the caller user_id.
    by_user = folder / "by-user.yaml"
    by_user.write_text(policy.read_text().replace('"context": "customer_id"', '"context": "user_id"'))
    for name, lines_of in (("native", None), ("OpenAI", openai_lines), ("OTLP", otlp_lines)):
        words = (converted(log, lines_of), "--policy", by_user) if lines_of else (log, "--policy", policy)
        # A short run is at the mercy of the machine, so it is repeated.
        runs = [measure(INSPECTOR, "check", *words, *rejected, output=output) for _ in range(1 if lines_of else 9)]
        verify(output)
        runs.sort(key=lambda each: each.wall)
        cost, spread = runs[len(runs) // 2], f"; median of {len(runs)}, {runs[0].wall:.2f} to {runs[-1].wall:.2f} s"
        print(f"check, {name}: {script.wall / cost.wall:.1f}x the script; {cost}{spread if runs[1:] else ''}")
    # The part that does not spread over workers: cutting the log up, marking retries and writing the report.
    own = measure(sys.executable, "-c", OWN_TIME, "check", log, "--policy", policy, *rejected, output=output)
    coordinating = float(output.read_text(encoding="utf-8").splitlines()[-1])
    working = own.cpu - coordinating
    print(f"check, µs of CPU a call: {working / calls * 1e6:.1f} in workers, {coordinating / calls * 1e6:.1f} outside")
    plain = measure(SQLITE_UTILS, "insert", folder / "plain.db", "calls", log, "--nl")
    stored = measure(INSPECTOR, "import", log, "--db", database, "--policy", policy)
    print(f"import: {plain.wall / stored.wall:.1f}x sqlite-utils insert; {stored}, beside {plain}")
    print(f"workspace: {database.stat().st_size / calls:.0f} bytes a call; log: {log.stat().st_size / calls:.0f}")
    replayed = measure(INSPECTOR, "replay", "--db", database, *rejected, output=output)
    verify(output)
    print(f"replay: {script.wall / replayed.wall:.1f}x the script; {replayed}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 500_000)
