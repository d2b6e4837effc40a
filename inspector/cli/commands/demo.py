"""`inspector demo`: the attack scenarios, with and without validation."""

from pathlib import Path

import click

from inspector.cli.options import FILE, output_option
from inspector.cli.output import opened


@click.command("demo")
@click.argument("scenarios", nargs=-1, metavar="[SCENARIO]...")
@click.option("--tour", is_flag=True, help="Only the scenarios of the five-minute tour.")
@click.option("--policy", type=FILE, help="Guard with this policy instead.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "jsonl", "html"]),
    default="table",
    show_default=True,
    help="html is a handout.",
)
@output_option
def command(
    scenarios: tuple[str, ...], tour: bool, policy: Path | None, output_format: str, output: Path | None
) -> None:
    """Run attacks with and without validation, in a sandbox.

    A SCENARIO is the name of a shipped one, or a file or folder of your own. With none, every shipped one runs.

    \b
    inspector demo --tour
    inspector demo sql-injection --policy ours.yaml
    inspector demo our-scenarios/ --format html --output handout.html
    """
    from inspector.demo.handout import write_handout
    from inspector.demo.library import choose_scenarios
    from inspector.demo.printout import write_jsonl, write_table
    from inspector.demo.rulebook import Rulebook
    from inspector.demo.trial import run_trial

    rulebook = Rulebook.load(policy) if policy else Rulebook.shipped()
    trials = [run_trial(scenario, rulebook) for scenario in choose_scenarios(scenarios, tour_only=tour)]
    with opened(output) as stream:
        {"table": write_table, "jsonl": write_jsonl, "html": write_handout}[output_format](trials, stream)
