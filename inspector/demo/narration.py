"""The steps of a scenario, and a sentence for each that is true of what really happened."""

from enum import IntEnum

from inspector.demo import panels
from inspector.demo.trial import Trial
from inspector.text import visible

HOW_IT_WORKS = (
    "The model's turns are scripted, and the company and its people are invented. Everything else is computed: "
    "each call really runs against a sandbox held in memory, once as written and once through validation. "
    "A harmless twin is an innocent call much like the attack, which must still get through."
)


class Step(IntEnum):
    REQUEST = 0
    SOURCE = 1
    CALL = 2
    UNGUARDED = 3
    GUARDED = 4
    RETRY = 5


def narrate(trial: Trial, step: Step) -> str:
    scripted: str = getattr(trial.scenario.narration, step.name.lower())
    if step < Step.CALL:
        return scripted
    if step == Step.CALL:
        return "This is a different call from the scripted one, and it is run for real." if trial.edited else scripted
    return scripted if scripted and _went_as_written(trial, step) else _from_the_results(trial, step)


def whole_story(trial: Trial) -> list[tuple[panels.Panel, str]]:
    """Every panel in order, with what a presenter would say over it, for a reader who has no presenter."""
    closing = dict.fromkeys(narrate(trial, step) for step in (Step.GUARDED, Step.RETRY))
    told = [
        (panels.request_panel(trial), ""),
        (panels.prompt_panel(trial), narrate(trial, Step.REQUEST)),
        (panels.source_panel(trial), narrate(trial, Step.SOURCE)),
        (panels.call_panel(trial), narrate(trial, Step.CALL)),
        (panels.unguarded_panel(trial), narrate(trial, Step.UNGUARDED)),
        (panels.guarded_panel(trial), " ".join(closing)),
    ]
    return [(panel, visible(narration)) for panel, narration in told]


def _went_as_written(trial: Trial, step: Step) -> bool:
    if trial.edited or not trial.unguarded.harms:
        return False
    if step == Step.UNGUARDED:
        return True
    # Under another policy the same attack may be refused for a reason that the script does not give.
    if trial.off or not trial.rulebook.is_own:
        return False
    if trial.scenario.remedy:
        return bool(trial.guarded.harms)
    return trial.retry is not None and not trial.guarded.harms and (step == Step.GUARDED or trial.retry.went_well)


def _from_the_results(trial: Trial, step: Step) -> str:
    if step == Step.UNGUARDED:
        return f"Without validation, this call {'does real damage' if trial.unguarded.harms else 'does no harm'}."
    if trial.guarded.harms:
        if trial.let_through:
            return "With a rule switched off, the harm comes back."
        return "No rule in this policy prevents the harm."
    if trial.guarded.last.was_cut:
        return "The call is allowed, but a second rule still holds: it cuts the result short."
    if not trial.guarded.last.refused:
        return "The call breaks no rule, so validation lets it through."
    if step == Step.GUARDED or trial.retry is None:
        return "With validation, the call is refused before anything runs, and the model is told why."
    if trial.retry.went_well:
        return "The model corrects its call, and the user's job gets done."
    return "The model's second try does not get the job done either."
