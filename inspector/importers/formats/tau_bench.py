"""Trajectories of tau-bench. The actions under `info` are what the task expected, not calls that were made."""

from collections.abc import Iterable

from inspector.importers.conversations import Conversations
from inspector.importers.exchange import Answer, Exchange
from inspector.importers.format import CERTAIN, Format
from inspector.importers.providers.messages import read_messages
from inspector.importers.record import Record
from inspector.importers.values import as_dict, dig
from inspector.importers.wrappers import identities
from inspector.records import Call


def _score(record: Record) -> int:
    return CERTAIN if "task_id" in record.value and isinstance(record.value.get("traj"), list) else 0


class _Reader:
    def __init__(self) -> None:
        self._conversations = Conversations()

    def feed(self, record: Record) -> Iterable[Call]:
        events = read_messages(record.value.get("traj"), record, "traj")
        for event in events:
            if isinstance(event, Answer):
                event.recorded = "failed" if event.text.startswith(("Error", "Unknown action")) else "ran"
        context = identities(as_dict(dig(record.value, "info", "task")))
        return self._conversations.add(Exchange(history=events, context=context, standalone=True))

    def finish(self) -> Iterable[Call]:
        return self._conversations.finish()


FORMAT = Format("tau-bench", "tau-bench trajectories", _score, _Reader)
