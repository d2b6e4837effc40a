"""Run the command line, in this process or as a user would."""

import json
import subprocess
import sys
from typing import Any

from click.testing import CliRunner, Result

from inspector.cli.main import cli

PROGRAM = "from inspector.cli.main import main; main()"


def invoke(*words: object, **options: Any) -> Result:
    return CliRunner().invoke(cli, [*map(str, words)], prog_name="inspector", catch_exceptions=False, **options)


def rows(result: Result) -> list[dict[str, Any]]:
    return [json.loads(line) for line in result.stdout.split("\n") if line]


def start(*words: object, before: str = "", **options: Any) -> subprocess.Popen[str]:
    """`before` is Python to run first."""
    command = [sys.executable, "-c", f"{before}\n{PROGRAM}", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)
