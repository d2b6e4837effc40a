"""Run one tool, plain or async, within a time limit."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from inspect import isawaitable, iscoroutinefunction
from typing import Any

from inspector.guard import workers
from inspector.guard.replies import result_text


class Run:
    """It ends with `text`, or with `error`, or with neither when the time ran out."""

    __slots__ = ("_arguments", "_function", "_pending", "_seconds", "error", "text")

    def __init__(self, function: Callable[..., object], arguments: dict[str, Any], seconds: float | None) -> None:
        self._function, self._arguments, self._seconds = function, arguments, seconds
        self._pending: Awaitable[object] | None = None
        self.text: str | None = None
        self.error: BaseException | None = None

    def wait(self) -> None:
        """With no time limit, a plain function runs on the caller's own thread."""
        if self._seconds is None:
            self._call()
            if isinstance(self.error, KeyboardInterrupt):
                raise self.error
            if self._pending is None:
                return
        try:
            workers.run(self._finish if self._pending else self._call_and_finish, self._seconds)
        except RuntimeError as error:
            self.error = error

    async def wait_async(self) -> None:
        """An async function runs on the caller's event loop, and a plain one on a thread."""
        import asyncio

        loop, finished = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # a late tool can outlive the loop
                loop.call_soon_threadsafe(finished.set)

        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds):
                if iscoroutinefunction(self._function):
                    self._call()
                else:
                    try:
                        workers.start(self._call, wake)
                    except RuntimeError as error:
                        self.error = error
                        return
                    await finished.wait()
                await self._await_pending()

    def _call(self) -> None:
        try:
            result = self._function(**self._arguments)
            if type(result) is not str and isawaitable(result):
                self._pending = result
            else:
                self.text = result_text(result)
        except BaseException as error:  # SystemExit too: a tool that calls argparse must not end the server
            self.error = error

    def _call_and_finish(self) -> None:
        self._call()
        if self._pending is not None:
            self._finish()

    def _finish(self) -> None:
        import asyncio

        try:
            asyncio.run(asyncio.wait_for(self._await_pending(), self._seconds))
        except TimeoutError:
            pass
        except BaseException as error:
            self.error = error

    async def _await_pending(self) -> None:
        import asyncio

        if self._pending is not None:
            try:
                self.text = result_text(await self._pending)
            except asyncio.CancelledError as error:
                if (task := asyncio.current_task()) and task.cancelling():
                    raise
                self.error = error  # nobody cancelled this call: the tool awaited something that was cancelled
            except (Exception, SystemExit) as error:
                self.error = error
