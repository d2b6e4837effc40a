"""Make a call carry what was given beside the log, so that it replays the same without it."""

from msgspec.structs import replace

from inspector.records import Call, Toolset
from inspector.validation.setup import Setup


class Packer:
    """Folds `--tools` and `--context` into calls, with the precedence that the pipeline gives them."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._last: tuple[str, Toolset] | None = None

    def packed(self, call: Call) -> Call:
        own = {key: value for key, value in (call.context or {}).items() if value is not None}
        context = self._setup.context | own if self._setup.context else call.context
        return replace(call, context=context, toolset=self._toolset(call.toolset))

    def _toolset(self, recorded: Toolset | None) -> Toolset | None:
        given = self._setup.tools
        if given is None or recorded is None:
            return given or recorded
        if self._last is None or self._last[0] != recorded.digest:
            tools = (recorded.tools | given.tools).values()
            self._last = recorded.digest, Toolset.of(tools, complete=given.complete or recorded.complete)
        return self._last[1]
