"""The `inspector` command."""

import os
import sys
from importlib import import_module
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from inspector.cli.output import prepare_streams, warn
from inspector.errors import InspectorError

_DEFAULT = "open"


class Commands(click.Group):
    """Imports only the command that is used. Words that name none are for the window."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        files = Path(__file__).with_name("commands").glob("[a-z]*.py")
        return sorted(file.stem.rstrip("_") for file in files)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"inspector.cli.commands.{module}").command
        command.name = cmd_name
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = [*self.list_commands(ctx), *ctx.help_option_names, "--version"]
        if (args[0] not in own) if args else not ctx.resilient_parsing:
            args = [_DEFAULT, *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]

    def invoke(self, ctx: click.Context) -> object:
        # Click would give these two exit code 1, which here means that a call was rejected.
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            warn("interrupted")
            sys.exit(130)
        except InspectorError as error:
            warn(f"error: {error}")
            sys.exit(2)
        except MemoryError:
            warn("error: out of memory; try --jobs 1, or fewer logs at a time")
            sys.exit(2)
        except OSError as error:
            closed = isinstance(error, BrokenPipeError)
            if not closed:
                warn(": ".join(str(part) for part in ("error", error.filename, error.strerror or error) if part))
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes it again as it exits
            sys.exit(141 if closed else 2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="toolcall-inspector", message="inspector %(version)s")
def cli() -> None:
    """Replay a language model's tool calls, and see which rule rejected which argument.

    With no command, `inspector [LOG... | WORKSPACE]` opens the window; with nothing named, on the samples.
    """


def main() -> None:
    prepare_streams()
    cli(prog_name="inspector")
