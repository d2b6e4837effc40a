"""Threads that run tools, so that the caller can stop waiting for one that never returns.

A `ThreadPoolExecutor` will not do: stuck tools would use up its threads and keep the process from exiting, and its
futures cost more than judging a call does.
"""

import os
from collections.abc import Callable
from contextvars import Context, copy_context
from threading import Thread

from inspector.guard.bells import Bell, new_bell

_MOST_IDLE = 32

_Action = Callable[[], object]


class _Worker:
    job: tuple[Context, _Action, _Action]

    def __init__(self) -> None:
        self.bell = new_bell()
        Thread(target=self._serve, name="inspector-tool", daemon=True).start()

    def _serve(self) -> None:
        staying = True
        while staying:
            self.bell.wait()
            context, work, done = self.job
            del self.job
            context.run(work)
            # Idle before `done`, so that the caller's next call finds this thread.
            if staying := len(_idle) < _MOST_IDLE:
                _idle.append(self)
            done()
            del context, work, done


_idle: list[_Worker] = []
_silent: list[Bell] = []

if hasattr(os, "register_at_fork"):  # threads do not survive a fork, and a bell would be shared with the parent
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_silent.clear)


def start(work: _Action, done: _Action) -> None:
    """Run `work`, with the caller's context variables, and then `done`. Neither may raise.

    Raises `RuntimeError` if the system has no thread left.
    """
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    worker.job = copy_context(), work, done
    worker.bell.ring()


def run(work: _Action, seconds: float | None) -> None:
    """Start `work` and wait for it, at most that long."""
    try:
        finished = _silent.pop()
    except IndexError:
        finished = new_bell()
    start(work, finished.ring)
    if finished.wait(seconds):  # one that has yet to ring must never serve another call
        _silent.append(finished)
