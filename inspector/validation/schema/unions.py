"""Tell which branch of a union a value was meant for."""

from functools import lru_cache
from typing import Any

from inspector.validation.schema.parts import Part, type_of


def of_its_type(branches: list[Part], value: Any) -> list[Part]:
    kind = "integer" if isinstance(value, float) and value.is_integer() else type_of(value)
    return [branch for branch in branches if kind in branch.types]


def intended(branches: list[Part], value: Any) -> Part | None:
    """By type, then by discriminator, then by which branch names most of the keys; None unless one stands out."""
    fitting = of_its_type(branches, value)
    if len(fitting) > 1 and isinstance(value, dict):
        for key in discriminators(fitting):
            if key in value:
                fitting = [branch for branch in fitting if _admits_tag(branch, key, value[key])]
        if len(fitting) > 1:
            fitting = _best(fitting, [len(value.keys() & named_keys(branch)) for branch in fitting])
    elif len(fitting) > 1 and isinstance(value, list):
        fitting = _best(fitting, [_items_of_their_type(branch, value) for branch in fitting])
    return fitting[0] if len(fitting) == 1 else None


def discriminators(branches: list[Part]) -> list[str]:
    """The keys for which the branches fix different values."""
    return _discriminators(tuple(branches))


@lru_cache(maxsize=256)
def _discriminators(branches: tuple[Part, ...]) -> list[str]:
    keys = dict.fromkeys(key for branch in branches for part in branch.with_branches for key in part.properties)
    fixed = {key: [tags for branch in branches if (tags := tags_of(branch, key)) is not None] for key in keys}
    return [key for key, tags in fixed.items() if any(other != tags[0] for other in tags[1:])]


def tags_of(branch: Part, key: str) -> list[Any] | None:
    declared = [part.properties[key].choices for part in branch.with_branches if key in part.properties]
    fixed = [choices for choices in declared if choices is not None]
    return [tag for choices in fixed for tag in choices] if fixed else None


def named_keys(branch: Part) -> set[str]:
    return {key for part in branch.with_branches for key in (*part.properties, *part.keywords.get("required", ()))}


def lists_keys(branch: Part) -> bool:
    return any("properties" in part.keywords for part in branch.with_branches)


def _admits_tag(branch: Part, key: str, tag: Any) -> bool:
    declared = [part.properties[key] for part in branch.with_branches if key in part.properties]
    fixed = [part for part in declared if part.choices is not None] or declared
    return any(part.accepts(tag) for part in fixed)


def _items_of_their_type(branch: Part, items: list[Any]) -> int:
    kinds = [rest for part in branch.always if (rest := part.items[1])]
    return sum(bool(of_its_type(kinds, item)) for item in items)


def _best(branches: list[Part], scores: list[int]) -> list[Part]:
    top = max(scores)
    return [branch for branch, score in zip(branches, scores, strict=True) if score == top]
