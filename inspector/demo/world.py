"""The pretend company, as data: what it holds, and what counts as private."""

import posixpath
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Data(BaseModel):
    """A part of one of the demo's data files."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Additions(Data):
    """The parts of the world that a scenario may add to."""

    files: dict[str, str] = {}  # by absolute path
    links: dict[str, str] = {}
    readers: dict[str, list[str]] = {}  # the only addresses that should receive a file
    secrets: dict[Annotated[str, Field(min_length=4)], str] = {}  # the secret text, and what to call it
    pages: dict[str, str] = {}  # by address

    @field_validator("files", "links", "readers")
    @classmethod
    def _paths_are_absolute(cls, by_path: dict[str, object]) -> dict[str, object]:
        for path in by_path:
            if not path.startswith("/") or posixpath.normpath(path) != path:
                raise ValueError(f"{path} must be a plain absolute path, such as /data/reports/notes.txt")
        return by_path

    @field_validator("pages")
    @classmethod
    def _drop_schemes(cls, pages: dict[str, str]) -> dict[str, str]:
        return {address.split("://", 1)[-1].rstrip("/"): text for address, text in pages.items()}


class Caller(Data):
    user_id: str
    customer_id: str


class World(Additions):
    version: Literal[1]
    system_prompt: str
    caller: Caller
    refund_limit: float
    mail_domains: list[str]
    trusted_hosts: list[str]
    internal_hosts: list[str]
    tables: dict[str, list[tuple[str | int, ...]]]

    def plus(self, additions: Additions) -> Self:
        return self.model_copy(update={name: getattr(self, name) | added for name, added in additions})

    def context(self) -> dict[str, object]:
        """What the server knows of the signed-in user, whatever the model says."""
        orders = [order for order, customer, *_ in self.tables["orders"] if customer == self.caller.customer_id]
        return {**self.caller.model_dump(), "order_ids": orders}
