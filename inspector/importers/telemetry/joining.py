"""Join the steps of one trace into its conversation, with each call once."""

from collections.abc import Hashable, Iterable

from inspector.importers.conversations import _seems_to_have_run as seems_to_have_run
from inspector.importers.echoes import _meaning as meaning
from inspector.importers.echoes import is_telling
from inspector.importers.exchange import Answer, Event
from inspector.importers.frameworks.messages import calls_in
from inspector.importers.telemetry.copies import distinct_runs, drop_copied_calls
from inspector.importers.telemetry.pairing import attach_runs
from inspector.importers.telemetry.steps import Step
from inspector.importers.unanswered import Unanswered
from inspector.importers.values import Json
from inspector.records import Call, Message, Toolset


def join(steps: list[Step]) -> list[Event]:
    """Messages and calls in order, each call with its result. `steps` are in the order in which they began."""
    by_id = {step.id: step for step in steps if step.id}
    if len(by_id) < len(steps):  # an exporter that retries sends a span twice
        steps = [step for step in steps if not step.id or by_id[step.id] is step]
    turns = [step for step in steps if step.kind == "model"]
    if not any(step.reply for step in turns):
        turns = [step for step in steps if step.kind in ("model", "agent")]
    drop_copied_calls(turns, by_id)
    asked = [(event, step) for step in turns for event in step.reply if isinstance(event, Call)]
    unasked = attach_runs(asked, distinct_runs(steps, by_id))
    transcript = _Transcript({call.result for call, _ in asked + unasked})
    speaking = {id(step) for step in turns} | {id(step) for _, step in unasked}
    for step in steps:
        if id(step) in speaking:
            transcript.hear(step)
    _describe(asked + unasked, steps)
    return transcript.events


def _describe(calls: list[tuple[Call, Step]], steps: list[Step]) -> None:
    shared = _shared_context(step.context for step in steps if step.context)
    defined = None if all(step.toolset for _, step in calls) else _all_definitions(steps)
    for call, step in calls:
        call.time, call.model = step.start or call.time, step.model or call.model
        call.turn = step.id or str(step.start or call.line)
        if shared or step.context:
            call.context = shared | (step.context or {}) | (call.context or {})
        toolset = call.toolset = step.toolset or defined
        # Frameworks leave some tools out of what they record, such as handoffs.
        ran = call.recorded == "ran" or call.result is not None
        if toolset and toolset.complete and call.tool not in toolset.tools and ran and seems_to_have_run(call):
            call.toolset = Toolset.of(toolset.tools.values(), complete=False)


def _shared_context(contexts: Iterable[Json]) -> Json:
    """Ids are often on the root span alone. One that differs between spans is not the whole trace's."""
    shared: Json = {}
    disputed = set()
    for context in contexts:
        if context != shared:
            disputed |= {key for key, value in context.items() if shared.setdefault(key, value) != value}
    return {key: value for key, value in shared.items() if key not in disputed}


def _all_definitions(steps: list[Step]) -> Toolset | None:
    toolsets = {step.toolset.digest: step.toolset for step in steps if step.toolset}
    tools = [tool for toolset in toolsets.values() for tool in toolset.tools.values()]
    return Toolset.of(tools, complete=False) if tools else None


class _Transcript:
    """Each request repeats the history, of which only what is new is kept, with any result that no span recorded."""

    def __init__(self, results: set[str | None]) -> None:
        self.events: list[Event] = []
        self._told: dict[tuple[str, str], int] = {}  # how often each message is in `events`
        self._by_id: dict[str, Call] = {}
        self._open: list[Call] = []  # the latest turn's calls
        self._results = results

    def hear(self, step: Step) -> None:
        if step.history:
            self._hear_history(step)
        calls = []
        for event in [step.run] if step.run else step.reply:
            if isinstance(event, Call):
                calls.append(event)
                self.events.append(event)
                if event.id:
                    self._by_id[event.id] = event
            elif isinstance(event, Answer):  # a provider's own refusal, or an agent's whole run
                self._answer(self._by_id.get(event.id or "") or (calls[-1] if calls else None), event)
            elif not (self.events and self.events[-1] == event):
                self._say(event)
        if calls and not step.run:
            self._open = calls

    def _hear_history(self, step: Step) -> None:
        counts: dict[tuple[str, str], int] = {}
        history = step.history
        # Only the results after the model's last words are surely the latest turn's, whatever their ids.
        latest = len(history)
        while latest and not _is_spoken_by_model(history[latest - 1]):
            latest -= 1
        echoes: Unanswered[Call] | None = None
        for index, event in enumerate(history):
            if isinstance(event, Call):
                continue
            if isinstance(event, Answer):
                call = self._by_id.get(event.id or "") if index >= latest or is_telling(event.id) else None
                if call is None and index >= latest:
                    echoes = echoes or _echoed_turn(history, latest)
                    call = self._original(echoes.take(event), event)
                if self._answer(call, event) or event.text in self._results:
                    continue
                event = Message("tool", event.text)  # from an earlier trace, and it may be where a value came from
            key = (event.role, event.text)
            counts[key] = counts.get(key, 0) + 1
            if not step.repeats or counts[key] > self._told.get(key, 0):
                self._say(event)

    def _original(self, echo: Call | None, answer: Answer) -> Call | None:
        """The call of the latest turn that an answer is for, when the ids are missing or were rewritten."""
        if echo is None:
            named = (call for call in self._open if answer.tool in (None, call.tool) and not (answer.id and call.id))
            return next((call for call in named if call.result is None), None)
        same = [call for call in self._open if _content(call) == _content(echo)]
        return next((call for call in same if call.result is None), same[0] if same else None)

    def _answer(self, call: Call | None, answer: Answer) -> bool:
        if call is None:
            return False
        if call.result is None:
            call.result = answer.text
        if call.recorded in (None, "failed") and (outcome := answer.outcome()):
            call.recorded = outcome if call.recorded is None or outcome == "refused" else call.recorded
        self._results.add(answer.text)
        return True

    def _say(self, message: Message) -> None:
        key = (message.role, message.text)
        self._told[key] = self._told.get(key, 0) + 1
        self.events.append(message)


def _is_spoken_by_model(event: Event) -> bool:
    return isinstance(event, Call) or (isinstance(event, Message) and event.role == "assistant")


def _echoed_turn(history: list[Event], end: int) -> Unanswered[Call]:
    """The history's own copies of the calls just before `end`."""
    start = end
    while start and _is_spoken_by_model(history[start - 1]):
        start -= 1
    echoes: Unanswered[Call] = Unanswered()
    for call in calls_in(history[start:end]):
        echoes.add(call, call, 0)
    return echoes


def _content(call: Call) -> Hashable:
    return call.tool, meaning(call.arguments or "{}")
