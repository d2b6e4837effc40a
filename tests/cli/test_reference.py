"""The pages on the command line and the workspace agree with the program."""

import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import click

from inspector.bundled import SAMPLE_LOGS
from inspector.cli.main import cli
from inspector.workspace.filters import FIELDS
from tests.cli.running import invoke

DOCS = Path(__file__).parents[2] / "docs"
COMMAND_LINE, WORKSPACE = ((DOCS / name).read_text(encoding="utf-8") for name in ("command-line.md", "workspace.md"))


def test_every_command_option_and_filter_field_is_described():
    context = click.Context(cli)
    commands = [cli.get_command(context, name) for name in ("open", "check", "import", "replay", "calls", "explain")]
    options = {flag for command in commands for each in command.params for flag in each.opts if flag.startswith("--")}
    names = [*(f"inspector {name}" for name in cli.list_commands(context)), *options, *(f"{name}:" for name in FIELDS)]
    assert [name for name in names if f"`{name}" not in COMMAND_LINE] == []


def test_the_examples_run_and_every_view_is_described(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE_LOGS, tmp_path / "sample_logs")
    monkeypatch.chdir(tmp_path)
    (script,) = re.findall(r"```sh\n(.*?)```", COMMAND_LINE, re.DOTALL)
    results = [invoke(*shlex.split(line)[1:]) for line in script.splitlines()]
    assert [result.exit_code for result in results] == [1, 0, 0, 0, 1]
    assert "path.escape" in results[2].stdout
    with closing(sqlite3.connect("desk.db")) as database:
        for query in re.findall(r"```sql\n(.*?)```", WORKSPACE, re.DOTALL):
            assert database.execute(query).fetchall()
        for (view,) in database.execute("select name from sqlite_master where type = 'view'").fetchall():
            row = re.search(rf"^\| `{view}` \|(.*)", WORKSPACE, re.MULTILINE)[1]
            assert re.findall(r"`(\w+)`", row) == [each[1] for each in database.execute(f"pragma table_info({view})")]
