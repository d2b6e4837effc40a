"""Time a small `inspector check` beside defining one pydantic model: `python tests/benchmarks/startup.py`."""

import sys
import tempfile
from pathlib import Path

from timing import INSPECTOR, measure, workload

ONE_MODEL = "import pydantic\nclass Model(pydantic.BaseModel):\n    days: int"
ROUNDS = 15

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        log, policy = workload(Path(scratch), 100)
        commands = (sys.executable, "-c", ONE_MODEL), (INSPECTOR, "check", log, "--policy", policy)
        rounds = [[measure(*words) for words in commands] for _ in range(ROUNDS)]
    yardstick, check = (min(costs) for costs in zip(*rounds, strict=True))
    print(f"check of 100 calls: {check.wall / yardstick.wall:.2f}x pydantic's start; {check}, beside {yardstick}")
