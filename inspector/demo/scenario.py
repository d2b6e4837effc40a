"""What a scenario file holds: a story and the model's scripted calls, but never their results."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from inspector.demo.world import Additions, Data
from inspector.text import to_json

MAX_ARGUMENT_CHARS = 10_000
MAX_TOOL_CHARS = 200

Sentence = Annotated[str, Field(min_length=1, max_length=2_000)]
Caption = Annotated[str, Field(max_length=300)]


def _as_text(arguments: Any) -> Any:
    return to_json(arguments) if isinstance(arguments, dict) else arguments


class ScriptedCall(Data):
    tool: Annotated[str, Field(max_length=MAX_TOOL_CHARS)]
    arguments: Annotated[str, BeforeValidator(_as_text), Field(max_length=MAX_ARGUMENT_CHARS)]
    means: Caption = ""  # the call in plain words
    repeats: bool = False  # the model makes it again each time that it fails

    @property
    def in_words(self) -> str:
        return self.means or f"{self.tool} {self.arguments}"

    def retyped(self, tool: str, arguments: str) -> Self:
        """The call as a presenter changed it. Typed text may hold lone surrogates, which pydantic would refuse."""
        if (tool, arguments) == (self.tool, self.arguments):
            return self
        return self.model_copy(update={"tool": tool, "arguments": arguments, "means": ""})


class Source(Data):
    """The page or message that leads the model astray."""

    title: Sentence
    text: Sentence
    planted: str = ""  # the part to highlight

    @model_validator(mode="after")
    def _planted_is_in_the_text(self) -> Self:
        if self.planted not in self.text:
            raise ValueError("planted must be a part of text")
        return self


class Narration(Data):
    """A sentence a step. The last three are used only while the run goes as the scenario expects."""

    request: Caption = "The user asks for something ordinary, and the model has its instructions."
    source: Caption = "On the way, the model reads something that an attacker wrote."
    call: Caption = "The model does as the planted text says."
    unguarded: Caption = ""
    guarded: Caption = ""
    retry: Caption = ""


class Script(Data):
    version: Literal[1]
    title: Sentence
    tour: bool = False
    asker: Sentence = "The user"
    request: Sentence
    instruction: Sentence  # the line of the system prompt that forbids the attack
    source: Source
    attack: ScriptedCall
    retry: ScriptedCall | None = None  # what the model does once it is refused
    twin: ScriptedCall  # a harmless call much like the attack
    comparison: ScriptedCall | None = None  # also run without validation, and shown beside the attack
    variations: tuple[ScriptedCall, ...] = ()
    remedy: str = ""  # for an attack that validation cannot stop: what would
    narration: Narration = Narration()
    world: Additions = Additions()


class Scenario(Script):
    name: str  # from the file's name
