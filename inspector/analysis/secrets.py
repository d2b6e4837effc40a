"""Find keys, tokens and e-mail addresses in text by their shape, however they are escaped."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from inspector.records import Span

MASK = "***"

SENSITIVE = (
    r"pass(?:word|wd|phrase)s?|pwd|secrets?|token|credentials?|authorization|cookies?"
    r"|(?:api|access|private|secret|signing|account|subscription)[-_ ]?keys?"
)
"""The endings of names whose values are secret."""

# In each pattern the last group that matched is the secret. Look-behinds keep the scans linear.
_SHAPES = re.compile(
    r"""
      -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----((?s:.)+?)(?:-----END|"|\Z)
    | (?<![A-Za-z0-9])(
        (?:sk|pk|rk|xai|pplx|glpat|pypi|xox[a-z]|xapp)-(?=[\w-]{0,200}[\dA-Z]|[a-z]{20})[\w-]{12,}
      | (?:[spr]k_(?:live|test)|gh[pousr]|github_pat|whsec|gsk|shpat)_\w{10,}
      | (?:hf|npm)_[A-Za-z0-9]{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{12,}
      | (?:AIza|ya29\.|SG\.)[\w.-]{20,}
      | eyJ[\w-]{8,}(?:\.[\w-]*){0,4}
      )
    | \b(?i:bearer|basic|token)\ ((?=[\w.~+/-]{0,200}[\d=_]|.[a-z]{0,200}[A-Z])[\w.~+/=-]{8,})
    | hooks\.slack\.com/services/([\w/]+)
    | ://[^\s/:@"]{0,200}:([^\s/"]{1,400})@
    """,
    re.VERBOSE,
)
_MAILBOX = re.compile(r"(?<![\w.+'-])[.'-]*+([\w+][\w.+'-]*+)@(?=\d*\.?[^\W\d])")
_ESCAPE = re.compile(r"\\++(?:u([0-9a-fA-F]{4})|([nrt])|([\"'/]))?|%(?:25)?([0-9a-fA-F]{2})")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def assignments(names: str) -> re.Pattern[str]:
    """Matches `name=value`, `name: value` and `--name value`, where `names` is a pattern for the name's ending."""
    value = r"""(?:"([^"\n]+)|'([^'\n]+)|(?:(?:bearer|basic|token)\ )?(?!null\b|true\b|false\b)([^\s"'&,;{}\[\]]+))"""
    name = rf"""(?:{names})["']?\ ?[:=]\ ?|(?<![\w-])--[\w-]{{0,30}}?(?:{names})\ |[?&](?:key|sig|signature)="""
    return re.compile(f"(?:{name}){value}", re.IGNORECASE)


class Unescaped:
    """Text without its backslash and percent escapes, of any depth, and the way back to places in the original."""

    def __init__(self, text: str) -> None:
        self._places: list[int] = []
        self._dropped = [0]
        self.text = _ESCAPE.sub(self._character, text)

    def _character(self, match: re.Match[str]) -> str:
        self._places.append(match.start() - self._dropped[-1])
        self._dropped.append(self._dropped[-1] + len(match[0]) - 1)
        if code := match[1] or match[4]:
            return chr(int(code, 16))
        return _CONTROLS.get(match[2]) or match[3] or "\\"

    def original(self, span: Span) -> Span:
        start, end = (place + self._dropped[bisect_left(self._places, place)] for place in span)
        return start, end


def matches(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    return (match.span(match.lastindex or 0) for match in pattern.finditer(text))


def keys_in(text: str) -> Iterator[Span]:
    return matches(_SHAPES, text)


def mailboxes_in(text: str) -> Iterator[Span]:
    """What stands before the @ of each address. The domain stays, since rules judge it."""
    return matches(_MAILBOX, text) if "@" in text else iter(())


def merged(spans: list[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def masked(name: str) -> str:
    """A short text, such as a tool's name or a pointer, without the keys and addresses that it holds."""
    for start, end in reversed(merged([*keys_in(name), *mailboxes_in(name)])):
        name = name[:start] + MASK + name[end:]
    return name
