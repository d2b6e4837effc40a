"""The parts of a schema that apply to one value, and what they say together about a key."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from inspector.validation.schema.document import BadSchema
from inspector.validation.schema.parts import Part


class Applied(Struct, gc=False):
    always: list[Part]
    parts: list[Part]  # those, and the ones that this value brings in
    also_declaring: list[Part]  # they name keys without judging them: an `if` that holds
    undecided: bool = False  # a union's branch is not known, so neither are its keys

    def consequences(self, part: Part, value: Any) -> Iterator[Part]:
        """What the part's conditions bring in for this value."""
        if condition := part.single("if"):
            holds = condition.accepts(value)
            if holds:
                self.also_declaring += condition.always
            if consequence := part.single("then" if holds else "else"):
                yield consequence
        for keyword in ("dependentSchemas", "dependencies"):
            for key, dependent in part.keywords.get(keyword, {}).items():
                if isinstance(value, dict) and key in value and not isinstance(dependent, list):
                    yield part.inner(keyword, key)

    def for_key(self, key: str) -> tuple[list[Part], Part | None]:
        """The parts that judge a key's value, and a part that takes no such key."""
        inner: list[Part] = []
        closer = None
        for part in self.parts:
            if own := part.for_key(key):
                inner += own
            elif further := part.additional:
                if further.forbids_all:
                    closer = part
                else:
                    inner.append(further)
        if not inner and not closer and not any(part.for_key(key) for part in self.also_declaring):
            for part in self.parts:
                if further := part.single("unevaluatedProperties"):
                    return ([], part) if further.forbids_all else ([further], None)
        return inner, closer

    def contradiction(self, key: str, closer: Part) -> BadSchema | None:
        """The schema's own fault, if it forbids a key that it also asks for."""
        peers = self.always if closer in self.always else [closer]
        if "additionalProperties" not in closer.keywords or not any(key in part.named_keys for part in peers):
            return None
        declared = any(key in part.properties for part in self.parts)
        if declared or not any(key in part.keywords.get("required", ()) for part in self.parts):
            reason = (
                f"additionalProperties: false sees only the properties beside it, so it forbids {key}, which another "
                "part (allOf, $ref or a union) declares. Use unevaluatedProperties: false, or merge the parts"
            )
        else:
            reason = f"{key} is required but not in properties, so its own additionalProperties: false forbids it"
        return BadSchema(reason, closer.pointer)
