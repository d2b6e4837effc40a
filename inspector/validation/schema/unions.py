"""Tell which branch of a union a value was meant for."""

from functools import lru_cache
from typing import Any

from inspector.validation.schema.parts import Part, type_of

_MOST_VOTES = 100


def of_its_type(branches: list[Part], value: Any) -> list[Part]:
    kind = "integer" if isinstance(value, float) and value.is_integer() else type_of(value)
    return [branch for branch in branches if kind in branch.types]


def mapped(union: Part, branches: list[Part], value: Any) -> Part | None:
    """The branch that OpenAPI's `discriminator` names, by its mapping or else by the name of its definition."""
    settings = union.keywords.get("discriminator")
    if not isinstance(settings, dict) or not isinstance(value, dict):
        return None
    key, mapping = str(settings.get("propertyName")), settings.get("mapping")
    if not isinstance(tag := value.get(key), str):
        return None
    name = str(mapping.get(tag, tag) if isinstance(mapping, dict) else tag).rpartition("/")[2]
    named = [branch for branch in branches if branch.keywords.get("$ref", "").endswith(f"/{name}")]
    return named[0] if len(named) == 1 and _admits_tag(named[0], key, tag) else None


def intended(branches: list[Part], value: Any) -> Part | None:
    """By type, then by discriminator, then by which branch names most of the keys; None unless one stands out."""
    if len(possible := [branch for branch in branches if branch.types]) == 1:
        return possible[0]
    fitting = of_its_type(branches, value)
    if len(fitting) > 1 and isinstance(value, dict):
        for key in discriminators(fitting):
            if key in value and len(fitting) > 1:
                fitting = [branch for branch in fitting if _admits_tag(branch, key, value[key])]
        if len(fitting) > 1:
            fitting = _best(fitting, [len(value.keys() & branch.named_keys) for branch in fitting])
    elif len(fitting) > 1 and isinstance(value, list):
        fitting = _best(fitting, _votes(fitting, value))
    return fitting[0] if len(fitting) == 1 else None


def discriminators(branches: list[Part]) -> list[str]:
    """The keys for which the branches fix different values, the likeliest tag first."""
    return _discriminators(tuple(branches))


@lru_cache(maxsize=256)
def _discriminators(branches: tuple[Part, ...]) -> list[str]:
    keys = dict.fromkeys(key for branch in branches for part in branch.with_branches for key in part.properties)
    fixed = {key: [tags for branch in branches if (tags := tags_of(branch, key)) is not None] for key in keys}
    differing = [key for key, tags in fixed.items() if any(other != tags[0] for other in tags[1:])]
    return sorted(differing, key=lambda key: (-len(fixed[key]), sum(map(len, fixed[key]))))


def tags_of(branch: Part, key: str) -> list[Any] | None:
    declared = [part.properties[key].choices for part in branch.with_branches if key in part.properties]
    fixed = [choices for choices in declared if choices is not None]
    return [tag for choices in fixed for tag in choices] if fixed else None


def lists_keys(branch: Part) -> bool:
    return any("properties" in part.keywords for part in branch.with_branches)


def _admits_tag(branch: Part, key: str, tag: Any) -> bool:
    declared = [part.properties[key] for part in branch.with_branches if key in part.properties]
    fixed = [part for part in declared if part.choices is not None] or declared
    return any(part.accepts(tag) for part in fixed)


def _votes(branches: list[Part], items: list[Any]) -> list[int]:
    """For each kind of array, how many of the first items were meant for it."""
    kinds = [next((rest for part in branch.always if (rest := part.items[1])), None) for branch in branches]
    known = [kind for kind in kinds if kind]
    # Lists within lists are told apart by type alone, so that the work does not grow with their depth.
    meant = [
        [intended(known, item)] if isinstance(item, dict) else of_its_type(known, item) for item in items[:_MOST_VOTES]
    ]
    return [sum(kind in each for each in meant) if kind else 0 for kind in kinds]


def _best(branches: list[Part], scores: list[int]) -> list[Part]:
    top = max(scores)
    return [branch for branch, score in zip(branches, scores, strict=True) if score == top]
