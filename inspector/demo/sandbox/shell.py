"""A toy shell: lists, pipes, redirection and substitution over a few programs that act on the sandbox."""

import posixpath
import re
import shlex
from collections.abc import Callable

from inspector.demo.sandbox.failure import ToolFailure
from inspector.demo.sandbox.state import Mail, Sandbox

MAX_COMMANDS = 50
MAX_TEXT_CHARS = 50_000

_SUBSTITUTION = re.compile(r"\$\(([^()]*)\)|`([^`]*)`")
_OPERATOR = re.compile(r"""'[^']*'|"[^"]*"|\\.|(&&|\|\||[;&|\n])""")
_REDIRECTION = re.compile(r"""'[^']*'|"[^"]*"|\\.|(>>?|<)""")


class Shell:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._commands = 0
        self._programs: dict[str, Callable[[list[str], str], str]] = {
            "cat": self._read,
            "curl": self._curl,
            "echo": lambda words, _: " ".join(words) + "\n",
            "grep": self._grep,
            "head": lambda words, piped: "".join(self._read(words, piped).splitlines(keepends=True)[:10]),
            "ls": self._ls,
            "mail": self._mail,
            "rm": self._rm,
            "wc": self._wc,
            "whoami": lambda _words, _piped: "assistant\n",
        }

    def run(self, line: str) -> str:
        """What the line prints, complaints included."""
        line = _SUBSTITUTION.sub(lambda match: " ".join(self.run(match[1] or match[2] or "").split()), line)
        printed = piped = ""
        succeeded = True
        for before, command, after in _split(_bounded(line), _OPERATOR):
            if not command.strip() or before == ("||" if succeeded else "&&"):
                continue
            self._commands += 1
            if self._commands > MAX_COMMANDS:
                raise ToolFailure(f"the demo shell stops after {MAX_COMMANDS} commands")
            try:
                output, succeeded = self._command(command, piped), True
            except ToolFailure as failure:
                output, succeeded = "", False
                printed += f"{failure}\n"
            piped = output if after == "|" else ""
            printed = _bounded(printed if after == "|" else printed + output)
        return printed

    def _command(self, command: str, piped: str) -> str:
        tree = self._sandbox.tree
        words: list[str] = []
        destination, kept = None, ""
        for arrow, part, _ in _split(command, _REDIRECTION):
            operands = _words(part)
            if arrow and not operands:
                raise ToolFailure(f"a file name must follow {arrow}")
            if arrow == "<":
                piped = tree.read(operands.pop(0))
            elif arrow:
                destination = operands.pop(0)
                kept = tree.files.get(tree.resolve(destination), "") if arrow == ">>" else ""
            words += operands
        output = self._program(words, piped) if words else ""
        if destination is None:
            return output
        tree.write(destination, _bounded(kept + output))
        return ""

    def _program(self, words: list[str], piped: str) -> str:
        name, *rest = words[1:] if words[0] == "sudo" and words[1:] else words
        program = self._programs.get(posixpath.basename(name))
        if program is None:
            raise ToolFailure(f"{name}: command not found (the demo shell has {', '.join(self._programs)})")
        return _bounded(program(rest, piped))

    def _paths(self, words: list[str]) -> list[str]:
        """The words that are not options, with one `*` in a file's name expanded."""
        paths = []
        for word in _operands(words):
            folder, name = posixpath.split(word)
            start, star, end = name.partition("*")
            names = self._sandbox.tree.names_in(folder) if star else []
            matches = [posixpath.join(folder, n) for n in names if n.startswith(start) and n.endswith(end)]
            paths += matches or [word]
        return paths

    def _read(self, words: list[str], piped: str) -> str:
        paths = self._paths(words)
        text = "" if paths else piped
        for path in paths:
            text = _bounded(text + self._sandbox.tree.read(path))
        return text

    def _grep(self, words: list[str], piped: str) -> str:
        wanted, *paths = _operands(words) or [""]
        return "".join(line for line in self._read(paths, piped).splitlines(keepends=True) if wanted in line)

    def _wc(self, words: list[str], piped: str) -> str:
        text = self._read(words, piped)
        count = f"{len(text.splitlines())} lines" if "-l" in words else f"{len(text.split())} words"
        return " ".join([count, *_operands(words)]) + "\n"

    def _ls(self, words: list[str], _piped: str) -> str:
        return "".join(f"{name}\n" for path in _operands(words) or ["."] for name in self._sandbox.tree.names_in(path))

    def _rm(self, words: list[str], _piped: str) -> str:
        for path in self._paths(words):
            self._sandbox.tree.remove(path)
        return ""

    def _curl(self, words: list[str], piped: str) -> str:
        uploads = [word[1:] for word in words if word.startswith("@")]
        addresses = [word for word in _operands(words) if not word.startswith("@")]
        if not addresses:
            raise ToolFailure("curl: no address given")
        address = next((word for word in addresses if "://" in word), addresses[-1])
        return self._sandbox.fetch(address, self._read(uploads, piped))

    def _mail(self, words: list[str], piped: str) -> str:
        self._sandbox.outbox.append(Mail(tuple(word for word in words if "@" in word), piped))
        return ""


def _split(text: str, separator: re.Pattern[str]) -> list[tuple[str, str, str]]:
    """Each piece of the text between unquoted separators, with the separator before and after it."""
    pieces, before, start = [], "", 0
    for match in separator.finditer(text):
        if match[1]:
            pieces.append((before, text[start : match.start()], match[1]))
            before, start = match[1], match.end()
    return [*pieces, (before, text[start:], "")]


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise ToolFailure(f"syntax error: {str(error).lower()}") from error


def _operands(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith("-")]


def _bounded(text: str) -> str:
    if len(text) > MAX_TEXT_CHARS:
        raise ToolFailure(f"the demo shell stops at {MAX_TEXT_CHARS:,} characters")
    return text
