"""Find the bracket that pairs with the one at the cursor."""

import re

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_CLOSERS = {"{": "}", "[": "]"}


def bracket_pair(text: str, cursor: int) -> tuple[int, int] | None:
    """The UTF-16 positions of the bracket just before or after `cursor` and of its partner. Strings are skipped."""
    text = _TWO_UNITS.sub("  ", text)
    beside = [offset for offset in (cursor - 1, cursor) if 0 <= offset < len(text) and text[offset] in "[]{}"]
    if not beside:
        return None
    opened: list[int] = []
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in _CLOSERS:
            opened.append(token.start())
        elif opened and token[0] == _CLOSERS[text[opened[-1]]]:
            pair = opened.pop(), token.start()
            if pair[0] in beside or pair[1] in beside:
                return pair
    return None
