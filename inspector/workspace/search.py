"""Free text as SQL: look in arguments and results, in any letter case, for the text as it is and as JSON escapes it."""

import json
import re

from inspector.workspace.cells import is_plain, to_cell

Condition = tuple[str, list[object]]

_MOST_PLACES = 4000  # SQLite takes patterns of up to 50,000 bytes
_SIGMAS = "Σςσ"  # the capital has two small forms

_Spelling = tuple[str, ...]
"""For each place, the characters that may stand there."""


def free_text(text: str) -> Condition:
    written = [text, json.dumps(text, ensure_ascii=False)[1:-1]]
    spellings = [tuple(map(_cases, each[:_MOST_PLACES])) for each in written if is_plain(each)] + [_escaped(text)]
    tests = [test for spelling in dict.fromkeys(spellings) for test in _tests(spelling)]
    in_blobs = dict.fromkeys([*written, *(json.dumps(each)[1:-1] for each in (text, text.lower(), text.upper()))])
    # SQLite stops at the first true term of an OR only where it is a condition, as after WHEN.
    sql = " or ".join(
        f"""case when {column} is null then 0
        when typeof({column}) = 'blob' then {" or ".join(f"blob_contains({column}, ?)" for _ in in_blobs)}
        when {" or ".join(f"{column} {operator}" for operator, _ in tests)} then 1 else 0 end"""
        for column in ("c.arguments", "c.result")
    )
    return sql, [*map(to_cell, in_blobs), *(pattern for _, pattern in tests)] * 2


def _cases(letter: str) -> str:
    if letter in _SIGMAS:
        return _SIGMAS
    return "".join(sorted({case for case in (letter, letter.lower(), letter.upper()) if len(case) == 1}))


def _escaped(text: str) -> _Spelling:
    """In ASCII-only JSON, where a letter's cases differ in a digit of its escape."""
    places = []
    for letter in text:
        own = json.dumps(letter)[1:-1]
        forms = [form for case in _cases(letter) if len(form := json.dumps(case)[1:-1]) == len(own)]
        places += ["".join(sorted(set("".join(map(_cases, place))))) for place in zip(*forms, strict=True)]
    return tuple(places[:_MOST_PLACES])


def _tests(spelling: _Spelling) -> list[tuple[str, str]]:
    """Operators with their patterns, of which one must match."""
    if all(len(place) == 1 or (place.isascii() and len(set(place.lower())) == 1) for place in spelling):
        # LIKE is the quickest, but ignores the case of ASCII letters only.
        return [("like ? escape '\\'", "%" + re.sub(r"[%_\\]", r"\\\g<0>", "".join(p[0] for p in spelling)) + "%")]
    # GLOB is many times slower when a set follows its *, so each first letter gets a pattern of its own.
    rest = "".join(map(_glob, spelling[1:]))
    return [("glob ?", f"*{_glob(first)}{rest}*") for first in spelling[0]]


def _glob(place: str) -> str:
    return f"[{place}]" if len(place) > 1 or place in "*?[" else place
