"""What each framework's module returns."""

from typing import Literal, NamedTuple

from pydantic import ValidationError


class Answer(NamedTuple):
    kind: Literal["refused", "ran", "no-reply", "raised"]
    text: str = ""
    approximate: bool = False
    depends_on_signature: bool = False


RAN = Answer("ran", depends_on_signature=True)


def refused_arguments(text: str) -> Answer:
    return Answer("refused", text, depends_on_signature=True)


def not_a_dictionary(owner: str, location: tuple[str | int, ...], value: object) -> Answer:
    """What a framework's own message class raises when it is given arguments that are not an object."""
    error = ValidationError.from_exception_data(owner, [{"type": "dict_type", "loc": location, "input": value}])
    return Answer("raised", f"ValidationError: {error}")
