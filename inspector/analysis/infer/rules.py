"""Settings for a rule, from the values of one argument."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct
from pydantic import ValidationError

from inspector.analysis.infer.outliers import is_rare, keeps_growing, ordinary
from inspector.analysis.looks import MOST
from inspector.validation.rules import RULES
from inspector.validation.rules.command import split_words
from inspector.validation.rules.hosts import canonical_host

PLACEHOLDER_ROOT = "/workspace"
_DRIVE = re.compile(r"[A-Za-z]:[\\/]")
_SYSTEM_FOLDERS = ("etc", "proc", "sys", "dev", "root", "windows")


class Suggestion(Struct):
    rule: str
    settings: dict[str, Any]
    note: str
    active: bool = True  # if not, it is written as a comment


def suggest(kind: str, values: Sequence[str]) -> Suggestion:
    """The rule is left inactive if it would reject more of these values than a few outliers."""
    suggestion = _SUGGESTERS[kind](values)
    try:
        check = RULES[kind].model_validate(suggestion.settings).compile()
    except ValidationError:
        return Suggestion(kind, suggestion.settings, "These settings need correcting first.", active=False)
    broken = [{breach.rule for breach in check(value, {}, None)} for value in values]
    rejected = sum(map(bool, broken))
    # Paths that leave their folder are what the rule is for, so it takes more of them to switch it off.
    leaving = sum(bool(rules & {"path.escape", "path.absolute"}) for rules in broken)
    few = max(len(values) / 10, min(len(values) / 5, 5), len(values) > 2)
    if suggestion.active and (rejected - leaving > few or leaving > len(values) / 2):
        suggestion.note = f"Off: it would reject {rejected / len(values):.0%} of the values seen."
        suggestion.active = False
    return suggestion


def _counted(values: Sequence[str], features: Callable[[str], Iterable[Any]]) -> Counter[Any]:
    """How many values have each feature. A value that cannot be read has none."""
    counts: Counter[Any] = Counter()
    for value, count in Counter(values).items():
        with suppress(ValueError):
            counts.update(dict.fromkeys(features(value), count))
    return counts


def _path(values: Sequence[str]) -> Suggestion:
    windows = sum("\\" in value or bool(_DRIVE.match(value)) for value in values) > len(values) / 2
    settings: dict[str, Any] = {"root": "C:" + PLACEHOLDER_ROOT if windows else PLACEHOLDER_ROOT}
    settings |= {"flavour": "windows"} if windows else {}
    paths = [value.replace("\\", "/") if windows else value for value in values]
    absolute = [path.split("/") for path in paths if (path.startswith("/") or _DRIVE.match(path)) and ".." not in path]
    if len(absolute) < len(paths) * MOST:
        absolute = [path for path in absolute if path[1].lower() not in _SYSTEM_FOLDERS]
    if len(absolute) <= len(paths) / 10 or is_rare(len(absolute), len(paths)):
        return Suggestion("path", settings, "The paths seen are relative: set root to the tool's folder.")
    root = _shared_folder(absolute)
    if len(root) < 2:
        return Suggestion("path", settings, "Off: the paths seen share no folder. Choose a root.", active=False)
    settings |= {"root": "/".join(root), "absolute": "inside"}
    return Suggestion("path", settings, "The folder that the paths seen have in common.")


def _shared_folder(paths: list[list[str]]) -> list[str]:
    """Few paths say little, and a folder with a number in its name is soon followed by another."""
    deepest = 3 if len({tuple(path) for path in paths}) < 10 else 20
    root: list[str] = []
    while len(root) < deepest:
        depth = len(root)
        name, count = Counter(path[depth] if depth < len(path) else None for path in paths).most_common(1)[0]
        strays = len(paths) - count
        if name is None or (strays > len(paths) / 20 and not is_rare(strays, len(paths))):
            break
        paths = [path for path in paths if path[depth : depth + 1] == [name]]
        is_leaf = all(len(path) == depth + 1 for path in paths)
        if depth and (not name or re.search(r"[{}*?]", name) or (depth > 1 and (is_leaf or re.search(r"\d", name)))):
            break
        if is_leaf and "." in name:
            break
        root.append(name)
    return root


def _hosts(rule: str, key: str, counts: Counter[str], total: int) -> Suggestion:
    usual = [host for host, count in counts.items() if count >= max(total / 10, min(total - 1, 2))]
    hosts = [host for host in ordinary(counts, total) if host in usual or not _is_suspect(host, usual)]
    if keeps_growing(counts, total):
        note = f"Off: {len(counts)} {key} were seen and new ones keep coming. List those to allow."
        return Suggestion(rule, {key: hosts[:5]}, note, active=False)
    return Suggestion(rule, {key: hosts}, f"The {key} in regular use. Remove any that should not be.")


def _is_suspect(host: str, usual: list[str]) -> bool:
    """A bare address, or a name dressed up as a usual one, is not learned however often a few calls try it."""
    with suppress(ValueError):
        return bool(ip_address(host.strip("[]")))
    return host == "localhost" or any(f".{name}." in f".{host}" for name in usual)


def _url(values: Sequence[str]) -> Suggestion:
    total = len(values)
    suggestion = _hosts(
        "url", "hosts", _counted(values, lambda url: [canonical_host(urlsplit(url).hostname or "")]), total
    )
    schemes = ordinary(_counted(values, lambda url: filter(None, [urlsplit(url).scheme])), total)
    if schemes != ["https"]:
        suggestion.settings["schemes"] = schemes
    if ports := ordinary(_counted(values, lambda url: filter(None, [urlsplit(url).port])), total):
        own = (port for scheme, port in (("http", 80), ("https", 443)) if scheme in schemes)
        suggestion.settings["ports"] = sorted({*ports, *own})
    return suggestion


def _email(values: Sequence[str]) -> Suggestion:
    domains = _counted(values, lambda address: [canonical_host(address.partition("@")[2])])
    return _hosts("email", "domains", domains, len(values))


def _date(values: Sequence[str]) -> Suggestion:
    return Suggestion("date", {}, "Any real date. For a window, add earliest: -30d or latest: +1w.")


def _command(values: Sequence[str]) -> Suggestion:
    programs = _counted(values, lambda command: split_words(command)[:1])
    allowed = ordinary(programs, len(values))

    def options_of(command: str) -> list[str]:
        program, *words = split_words(command)
        options = (word.partition("=")[0] if word.startswith("--") else word for word in words if word.startswith("-"))
        return [option for option in options if program in allowed]

    settings = {"programs": allowed, "options": ordinary(_counted(values, options_of), len(values))}
    if programs.total() >= 10 and keeps_growing(programs, len(values)):
        return Suggestion("command", settings, "Off: new programs keep coming. List those to allow.", active=False)
    return Suggestion("command", settings, "The programs and options in regular use. Shell syntax is refused.")


def _sql(values: Sequence[str]) -> Suggestion:
    from sqlglot import Dialect

    from inspector.validation.rules.sql.functions import functions_in
    from inspector.validation.rules.sql.harmless import HARMLESS
    from inspector.validation.rules.sql.reading import UnreadableError, parse, tokenize
    from inspector.validation.rules.sql.statements import actions, forbidden_words
    from inspector.validation.rules.sql.tables import tables_in

    dialect = Dialect.get_or_raise(None)

    def parts_of(text: str) -> list[tuple[str, str]]:
        try:
            tokens = tokenize(text, dialect)
            if forbidden_words(tokens, dialect) or any(token.text == ";" for token in tokens):
                return []
            tree = parse(text, tokens, dialect)
        except UnreadableError:
            return []
        return [
            *(("statements", kind) for kind, _ in actions(tree, dialect) if kind in _STATEMENTS),
            *(("tables", written) for _, written in tables_in(tree, dialect)),
            *(("functions", name) for name in functions_in(tree, tokens, dialect) if name not in HARMLESS),
        ]

    parts = _counted(values, parts_of)
    settings = {}
    for key in ("statements", "tables", "functions"):
        counts = Counter({name: count for (of, name), count in parts.items() if of == key})
        # A write or an unusual function must earn its place, however varied the queries are.
        strict = [name for name, count in counts.most_common() if not is_rare(count, len(values))]
        if names := ordinary(counts, len(values)) if key == "tables" else strict:
            settings[key] = names
    return Suggestion("sql", settings, "The statements and tables in regular use. Name your database as dialect.")


_STATEMENTS = ("select", "insert", "update", "delete", "merge")
_SUGGESTERS = {"path": _path, "url": _url, "email": _email, "date": _date, "command": _command, "sql": _sql}
