"""`inspector completion`"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, FishComplete, ZshComplete)}


@click.command(short_help="Print a shell's completion script.")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes SHELL complete commands, options, files and filters.

    \b
      eval "$(inspector completion bash)"
      eval "$(inspector completion zsh)"
      inspector completion fish | source
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "inspector", "_INSPECTOR_COMPLETE").source())
