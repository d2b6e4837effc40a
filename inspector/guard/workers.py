"""Threads that run tools, so that the caller can stop waiting for one that never returns.

A `ThreadPoolExecutor` will not do: stuck tools would use up its threads and keep the process from exiting, and its
futures cost more than judging a call does.
"""

import os
from collections.abc import Callable
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread

_MOST_IDLE = 32

_Job = tuple[Callable[..., object], Callable[[], object], Callable[[], object]]
_idle: list[SimpleQueue[_Job]] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # threads do not survive a fork


def start(work: Callable[[], object], done: Callable[[], object]) -> None:
    """Run `work`, with the caller's context variables, and then `done`. Neither may raise."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        Thread(target=_serve, args=(inbox,), name="inspector-tool", daemon=True).start()
    inbox.put((copy_context().run, work, done))


def _serve(inbox: SimpleQueue[_Job]) -> None:
    staying = True
    while staying:
        in_context, work, done = inbox.get()
        in_context(work)
        # Idle before `done`, so that the caller's next call finds this thread.
        if staying := len(_idle) < _MOST_IDLE:
            _idle.append(inbox)
        done()
        del in_context, work, done
