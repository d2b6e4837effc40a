"""Run a program and say what it cost. Needs POSIX, for the resource usage of a child."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
INSPECTOR = Path(sys.executable).with_name("inspector")
SQLITE_UTILS = Path(sys.executable).with_name("sqlite-utils")


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the program and its workers
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.wall:.2f} s wall, {self.cpu:.2f} s CPU"


def measure(*words: object, output: Path | None = None) -> Cost:
    """Exit code 1 only means that a call was rejected."""
    with Path(output or os.devnull).open("wb") as sink:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, words)], stdout=sink, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"exit code {process.returncode} from {' '.join(map(str, words))}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def workload(folder: Path, calls: int) -> tuple[Path, Path]:
    """The reference log and its policy."""
    subprocess.run([sys.executable, HERE / "workload.py", folder, str(calls)], check=True)
    return folder / "calls.jsonl", folder / "policy.yaml"
