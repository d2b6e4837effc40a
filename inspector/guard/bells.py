"""The cheapest way that the system offers for one thread to wake another.

A thread woken through a lock finds the GIL still held, sleeps, and has to be woken again. Writing to an eventfd lets go
of the GIL first, which cuts the cost of handing a call to a worker and back when both run on one core.
"""

import os
import select
import sys
from contextlib import suppress
from threading import TIMEOUT_MAX, Lock
from typing import Protocol
from weakref import WeakSet, finalize

_MOST_DESCRIPTORS = 16  # they are the server's to spend, so a burst of calls makes do with locks
_LONGEST_POLL = 2**31 - 1  # milliseconds


class Bell(Protocol):
    """Rung once for each wait."""

    def ring(self) -> None: ...

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it rang in time."""


class _LockBell:
    def __init__(self) -> None:
        self._lock = Lock()
        self._lock.acquire()

    def ring(self) -> None:
        self._lock.release()

    def wait(self, seconds: float | None = None) -> bool:
        return self._lock.acquire(timeout=-1 if seconds is None else min(seconds, TIMEOUT_MAX))


if sys.platform == "linux":

    class _EventBell:
        def __init__(self) -> None:
            self._poll = select.poll()
            self._descriptor = os.eventfd(0)
            finalize(self, os.close, self._descriptor).atexit = False  # a late tool may still ring
            self._poll.register(self._descriptor, select.POLLIN)

        def ring(self) -> None:
            os.eventfd_write(self._descriptor, 1)

        def wait(self, seconds: float | None = None) -> bool:
            rang = self._poll.poll(None if seconds is None else min(seconds * 1000, _LONGEST_POLL))
            return bool(rang and os.eventfd_read(self._descriptor))


_open: WeakSet[Bell] = WeakSet()


def new_bell() -> Bell:
    if sys.platform == "linux" and len(_open) < _MOST_DESCRIPTORS:
        with suppress(OSError, AttributeError):  # no descriptor left, or a Python without these calls
            _open.add(bell := _EventBell())
            return bell
    return _LockBell()
