"""What `check`, `replay` and `calls` share: the options that shape a report, and the exit code."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click
from msgspec import Struct

from inspector.analysis.tally import Tally
from inspector.cli.options import FILE, grouped, output_option
from inspector.cli.output import redact_remarks, refuse_an_input, warn
from inspector.records import Problem
from inspector.reports.report import FORMATS, Report
from inspector.reports.wording import counted, summary
from inspector.validation.setup import Setup

if TYPE_CHECKING:
    from inspector.analysis.baseline import Baseline

VERDICTS = ("accepted", "rejected", "unchecked")
PROBLEMS_SHOWN = 100


class Style(Struct, frozen=True):
    format: str
    only: tuple[str, ...]
    redact: Sequence[str] | None
    output: Path | None

    def report(self, stream: TextIO, setup: Setup | None, strict: bool = False) -> Report:
        return Report(self.format, stream, only=self.only, redact=self.redact, setup=setup, strict=strict)


class Gate(Struct, frozen=True):
    """What makes a run fail."""

    strict: bool
    baseline: "Baseline | None"
    write_baseline: Path | None

    def exit_code(self, tally: Tally, *, unreadable: bool) -> int:
        if unreadable:
            if self.write_baseline:
                warn(f"{self.write_baseline} was not written, because some input could not be read")
            return 2
        if tally.verdicts["unchecked"] == tally.calls:
            warn("no call could be judged")
            return 3
        if self.write_baseline:
            from inspector.analysis.baseline import Baseline

            Baseline.of(tally).save(self.write_baseline)
        if self.baseline:
            regressions = self.baseline.regressions(tally, strict=self.strict)
            for regression in regressions:
                warn(str(regression))
            return int(bool(regressions))
        failed = tally.verdicts["rejected"] or (self.strict and tally.verdicts["unchecked"])
        return int(bool(failed) and not self.write_baseline)


def _redacted(redact: bool, redact_argument: tuple[str, ...]) -> Sequence[str] | None:
    if not (redact or redact_argument):
        return None
    redact_remarks(redact_argument)
    return redact_argument


def _style(format: str, only: tuple[str, ...], redact: Sequence[str] | None, output: Path | None) -> Style:
    return Style(format, only, redact, output)


def _gate(strict: bool, baseline: Path | None, write_baseline: Path | None) -> Gate:
    if write_baseline:
        refuse_an_input("--write-baseline", write_baseline, but="baseline")
    if baseline is None:
        return Gate(strict, None, write_baseline)
    from inspector.analysis.baseline import Baseline

    return Gate(strict, Baseline.load(baseline), write_baseline)


redact_options = grouped(
    "redact",
    _redacted,
    click.option("--redact", is_flag=True, help="Mask keys, tokens and e-mail addresses."),
    click.option("--redact-argument", metavar="NAME", multiple=True, help="Mask this argument too. Implies --redact."),
)
style_options = grouped(
    "style",
    _style,
    click.option("--format", type=click.Choice(list(FORMATS)), default="table", show_default=True, help="The output."),
    click.option("--only", type=click.Choice(VERDICTS), multiple=True, help="List only calls with this verdict."),
    redact_options,
    output_option,
)
gate_options = grouped(
    "gate",
    _gate,
    click.option("--strict", is_flag=True, help="Fail on unchecked calls too."),
    click.option("--baseline", type=FILE, help="Fail only on faults that are new, or clearly more frequent than here."),
    click.option("--write-baseline", type=FILE, help="Record each fault's rate in this file."),
)


def finish(report: Report, problems: Sequence[Problem] = ()) -> None:
    report.finish(problems)
    if not report.summarises:
        warn(summary(report.tally))


def input_remarks(
    problems: Sequence[Problem], unreadable: int, skipped: Sequence[str], empty: Sequence[str]
) -> list[str]:
    """What to say about the input. `problems` may be only the first of `unreadable` many."""
    remarks = [f"error: {problem}" for problem in problems[:PROBLEMS_SHOWN]]
    if unreadable > PROBLEMS_SHOWN:
        remarks.append(f"error: {unreadable - PROBLEMS_SHOWN:,} more parts of the input could not be read")
    remarks += [f"{log}: no tool calls in this {'folder' if Path(log).is_dir() else 'log'}" for log in empty]
    if skipped:
        names = ", ".join(skipped[:3]) + (", …" if len(skipped) > 3 else "")
        remarks.append(f"skipped {counted(len(skipped), 'file')} not recognised as logs: {names}")
    return remarks
