"""Where a presentation stands: the scenario, the step, and what the presenter has changed."""

from collections.abc import Sequence

from inspector.demo.narration import Step
from inspector.demo.rulebook import Rulebook
from inspector.demo.scenario import Scenario, ScriptedCall
from inspector.demo.switches import Switch
from inspector.demo.trial import Trial, run_trial


class Show:
    """An edit or a switched-off rule belongs to one scenario, so that it cannot spoil the next."""

    def __init__(self, scenarios: Sequence[Scenario], rulebook: Rulebook) -> None:
        self.scenarios = sorted(scenarios, key=lambda scenario: not scenario.tour)
        self.rulebook = rulebook
        self.index = 0
        self.step = Step.REQUEST
        self.on_scoreboard = False
        self._trials: dict[int, Trial] = {}

    @property
    def trial(self) -> Trial:
        return self._trial_at(self.index)

    @property
    def tour_length(self) -> int:
        return sum(scenario.tour for scenario in self.scenarios)

    @property
    def at_start(self) -> bool:
        return (self.index, self.step, self.on_scoreboard) == (0, Step.REQUEST, False)

    def trials(self) -> list[Trial]:
        return [self._trial_at(index) for index in range(len(self.scenarios))]

    def go_to(self, index: int, step: Step = Step.REQUEST) -> None:
        self.index, self.step, self.on_scoreboard = index, step, False

    def close(self) -> None:
        self.on_scoreboard = True

    def forward(self) -> None:
        """The scoreboard follows the tour, and the last scenario."""
        if self.on_scoreboard:
            return
        if self.step < Step.RETRY:
            self.step = Step(self.step + 1)
        elif self.index + 1 in (self.tour_length, len(self.scenarios)):
            self.close()
        else:
            self.go_to(self.index + 1)

    def back(self) -> None:
        if self.on_scoreboard:
            self.on_scoreboard = False
        elif self.step > Step.REQUEST:
            self.step = Step(self.step - 1)
        elif self.index:
            self.go_to(self.index - 1, Step.RETRY)

    def reset(self) -> None:
        """Undo every edit, switch every rule on, and start the scenario again; from the scoreboard, the tour."""
        self._trials.clear()
        self.go_to(0 if self.on_scoreboard else self.index)

    def attack_with(self, call: ScriptedCall) -> None:
        self._trials[self.index] = run_trial(self.trial.scenario, self.rulebook, call, self.trial.off)

    def switch(self, switch: Switch, *, on: bool) -> None:
        trial = self.trial
        off = trial.off - {switch} if on else trial.off | {switch}
        self._trials[self.index] = run_trial(trial.scenario, self.rulebook, trial.attack, off)

    def use_rulebook(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._trials.clear()

    def add(self, scenarios: Sequence[Scenario]) -> None:
        """Add a team's own, in place of any with the same name, and go to the first of them."""
        by_name = {scenario.name: scenario for scenario in (*self.scenarios, *scenarios)}
        self.scenarios = sorted(by_name.values(), key=lambda scenario: not scenario.tour)
        self._trials.clear()
        self.go_to(self.scenarios.index(by_name[scenarios[0].name]))

    def _trial_at(self, index: int) -> Trial:
        if index not in self._trials:
            self._trials[index] = run_trial(self.scenarios[index], self.rulebook)
        return self._trials[index]
