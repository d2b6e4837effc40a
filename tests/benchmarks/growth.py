"""How time and memory grow when the input grows tenfold: `python tests/benchmarks/growth.py [CALLS]`."""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import INSPECTOR, Cost, measure, workload


def traffic(folder: Path, size: int) -> Path:
    return workload(folder, size)[0]


def one_conversation(folder: Path, size: int) -> Path:
    messages: list[object] = [{"role": "user", "content": "Read every report."}]
    for n in range(size):
        function = {"name": "read_file", "arguments": json.dumps({"path": f"{'../' * (n % 10 == 0)}{n}.txt"})}
        messages.append(
            {"role": "assistant", "tool_calls": [{"id": f"c{n}", "type": "function", "function": function}]}
        )
        messages.append({"role": "tool", "tool_call_id": f"c{n}", "content": f"Report {n}"})
    (folder / "chat.json").write_text(json.dumps({"messages": messages}))
    return folder / "chat.json"


def one_call(folder: Path, size: int) -> Path:
    arguments = {"path": "a.txt", **{f"k{n}": n for n in range(size)}}
    (folder / "call.jsonl").write_text(json.dumps({"tool": "read_file", "arguments": arguments}))
    return folder / "call.jsonl"


def costs(make: Callable[[Path, int], Path], size: int) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        policy = workload(Path(scratch), 0)[1]
        words = (make(Path(scratch), size), "--policy", policy)
        return (
            measure(INSPECTOR, "check", *words, "--only", "rejected", "--format", "jsonl"),
            measure(INSPECTOR, "import", *words, "--db", Path(scratch, "workspace.db")),
        )


def main(calls: int) -> None:
    inputs = (
        ("calls", traffic, calls),
        ("findings in one call", one_call, calls // 20),
        # Last, because making it swells this process, and a child's peak memory starts from its parent's.
        ("calls in one conversation", one_conversation, calls // 10),
    )
    for unit, make, size in inputs:
        for name, small, large in zip(("check", "import"), costs(make, size // 10), costs(make, size), strict=True):
            print(
                f"{name}, {size // 10:,} to {size:,} {unit}: {large.cpu / small.cpu:.1f}x the CPU time, "
                f"{large.megabytes / small.megabytes:.2f}x the memory "
                f"({small.megabytes:.0f} to {large.megabytes:.0f} MB)"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
