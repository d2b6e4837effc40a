"""Running counts of outcomes: what a summary, an exit code and a baseline are made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from inspector.records import Finding, Outcome
from inspector.workspace.kinds import argument_of

Fault = tuple[str, str, str]
"""A tool, a rule and an argument."""


def reasons_of(outcome: Outcome) -> Sequence[Finding]:
    """The findings that decide the verdict."""
    return outcome.violations or [finding for finding in outcome.warnings if finding.rule.startswith("unchecked.")]


def faults_of(tool: str, findings: Iterable[Finding]) -> list[Fault]:
    """The distinct faults of one call, in order."""
    return list({(tool, finding.rule, argument_of(finding.pointer)): None for finding in findings})


def most_first(counts: Counter[str]) -> list[tuple[str, int]]:
    """Ties go by name, so that the order does not depend on how the counting was shared out."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


class Tally:
    """Every count is of calls: a call that breaks one rule twice counts once. Picklable, and merged with `update`."""

    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self.tools: Counter[str] = Counter()
        self.rules: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()  # why calls were unchecked
        self.faults: Counter[Fault] = Counter()  # violations, and the reasons of unchecked calls

    @property
    def calls(self) -> int:
        return self.verdicts.total()

    def add(self, tool: str, outcome: Outcome, calls: int = 1) -> None:
        self.verdicts[outcome.verdict] += calls
        self.tools[tool] += calls
        if outcome.verdict != "accepted":
            faults, rules = faults_of(tool, reasons_of(outcome)), self.rules if outcome.violations else self.reasons
            for fault in faults:  # Counter.update is slow for so few
                self.faults[fault] += calls
            for rule in {rule for _, rule, _ in faults}:
                rules[rule] += calls

    def add_all(self, judged: Iterable[tuple[str, Outcome]]) -> None:
        """As `add` for each. Calls that share their tool and their one violation's place are counted together."""
        alike: defaultdict[Fault, list[Outcome]] = defaultdict(list)
        for tool, outcome in judged:
            if len(found := outcome.violations) == 1:
                alike[tool, found[0].rule, found[0].pointer].append(outcome)
            else:
                self.add(tool, outcome)
        for (tool, _, _), outcomes in alike.items():
            self.add(tool, outcomes[0], len(outcomes))

    def add_accepted(self, tools: Counter[str]) -> None:
        """Count accepted calls in bulk."""
        self.verdicts["accepted"] += tools.total()
        self.tools.update(tools)

    def update(self, other: "Tally") -> None:
        self.verdicts.update(other.verdicts)
        self.tools.update(other.tools)
        self.rules.update(other.rules)
        self.reasons.update(other.reasons)
        self.faults.update(other.faults)
