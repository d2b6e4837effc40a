"""Find the tool or key that a wrong name was meant to be."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from inspector.text import cut

_LONGEST_COMPARED = 100
_MOST_COMPARED = 1000
_MOST_LISTED = 12
TEMPLATE_TOKEN = re.compile(r"<[|｜/a-z]|\[/?[A-Z_]+\]")
_WORD = re.compile(r"[\w.-]+")
_NAMESPACE = re.compile(r"(?:functions?|tools?|default_api)[.:/]")
_PREFIX_END = re.compile(r"[.:/=_\s-]")


def nearest(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that differs only in case and separators, else the closest misspelling, if any is close."""
    return _nearest(name, tuple(names)) if len(name) <= _LONGEST_COMPARED and len(names) <= _MOST_COMPARED else None


@lru_cache(maxsize=4096)
def _nearest(name: str, names: tuple[str, ...]) -> str | None:
    from difflib import get_close_matches

    folded = {_fold(known): known for known in names}
    close = get_close_matches(_fold(name), folded, n=1, cutoff=0.7)
    if not close and len(stem := _fold(name)) > 3:  # path for file_path, the other way round, or retry for retries
        stem = stem.removesuffix("y") if len(stem) > 4 else stem
        close = [known for known in folded if len(known) > 3 and (known in _fold(name) or stem in known)]
    return folded[close[0]] if len(close) == 1 else None


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def listed(names: Collection[str]) -> str:
    shown = cut(", ".join(islice(names, _MOST_LISTED)), 400)
    return shown + (f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else "")


def key_hint(key: str, meant: str) -> str:
    if key.casefold() == meant.casefold():
        return f"Keys are case-sensitive: the schema spells it {meant}."
    if re.sub(r"^\W+|\W+$|\\", "", key) == meant:
        return f"The key has white space or stray characters in it. The schema spells it {meant}."
    if _fold(key) != _fold(meant):
        return f"Did you mean {meant}?"
    return f"The schema spells it {meant}, in {_convention(meant)}."


def _convention(name: str) -> str:
    if "_" in name:
        return "snake_case"
    if "-" in name:
        return "kebab-case"
    return "one word" if name.islower() else "camelCase"


@lru_cache(maxsize=4096)
def tool_hint(name: str, names: tuple[str, ...]) -> tuple[str, str | None]:
    """The hint for an unknown tool, and the tool that was probably meant."""
    if not name.strip():
        return "The name is empty, as when a stream's first chunk is lost or the server's parser misses it.", None
    if name == "multi_tool_use.parallel":
        return "This is the model's own wrapper for several calls at once. The real calls are in tool_uses.", None
    if TEMPLATE_TOKEN.search(name):
        meant = _named_within(name, names)
        hint = "Chat template tokens leaked into the tool's name; check the server's tool-call parser."
        return hint + (f" The tool is {meant}." if meant else ""), meant
    if name.strip() in names:
        return f"The name has white space around it. The tool is {name.strip()}.", name.strip()
    if same := [known for known in names if known.casefold() == name.casefold()]:
        return f"Tool names are case-sensitive: it is {same[0]}.", same[0]
    if meant := _without_prefix(name, names):
        return f"The name has the prefix {name.removesuffix(meant)} in front of it. The tool is {meant}.", meant
    if len(longer := [known for known in names if _without_prefix(known, (name,))]) == 1:
        return f"The name lacks its prefix. The tool is {longer[0]}.", longer[0]
    for first in names:
        if name.startswith(first) and (second := name.removeprefix(first)) in names:
            if first == second:
                return f"The name is there twice, as when a stream repeats it in each chunk. It is {first}.", first
            return f"Two calls' names, {first} and {second}, are glued together.", None
    if meant := _named_within(name, names):
        return f"The name has a prefix, arguments or other text around it. The tool is {meant}.", meant
    if meant := nearest(re.split("[.:/]|__", name)[-1], names) if _NAMESPACE.match(name) else None:
        return f"The name has a prefix, and is misspelt too. Did you mean {meant}?", meant
    if meant := nearest(name, names):
        return f"Did you mean {meant}?", meant
    return (f"The tools on offer are {listed(names)}." if names else "No tools are on offer."), None


def _without_prefix(name: str, names: tuple[str, ...]) -> str | None:
    ends = (name[separator.end() :] for separator in _PREFIX_END.finditer(name))
    return next((end for end in ends if end in names), None)


def _named_within(name: str, names: tuple[str, ...]) -> str | None:
    found = (word if word in names else _without_prefix(word, names) for word in _WORD.findall(name))
    return next(filter(None, found), None)
