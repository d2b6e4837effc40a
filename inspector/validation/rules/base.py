"""What a rule is: settings that compile to a check of one value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal

from msgspec import UNSET, Struct
from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """A part of the policy file. Its fields' descriptions feed the policy's JSON Schema."""

    # Building is deferred so that a run pays only for the rules that its policy uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Breach(Struct, gc=False):
    """What a rule found. The pipeline adds the pointer, the span and the policy line.

    An `unchecked.*` rule id makes it a warning. `message` goes to the model, so it never holds a context value.
    """

    rule: str
    message: str
    hint: str | None = None
    named: bool = True  # put the argument's name in front of the message
    private_hint: bool = True  # no refusal may carry the hint
    replacement: Any = UNSET  # a value that might pass; offered only if it does


Check = Callable[[Any, Mapping[str, Any], float | None], Sequence[Breach]]
"""Takes the value, the caller's context and the call's time. It runs for every call, so passing must be cheap."""


class Rule(Settings):
    """A rule's settings. The docstring of each subclass says what it allows."""

    stage: ClassVar[Literal["rules", "authority"]] = "rules"

    def compile(self) -> Check:
        raise NotImplementedError

    def overload(self, values: Iterable[Any]) -> Breach | None:
        """Why the values that a `*` selects in one call are, taken together, too much to judge."""
        return None


def no_context(key: str) -> Breach:
    """The warning for a rule that needs a context value which the call lacks."""
    return Breach(
        "unchecked.no_context",
        "could not be checked against the caller",
        f"The call has no {key} in its context. Record it in the log, or give --context {key}=VALUE.",
    )
