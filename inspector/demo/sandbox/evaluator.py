"""A toy stand-in for a calculator built on `eval`: arithmetic, and the few Python calls that attackers try first."""

import decimal
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from inspector.demo.sandbox.failure import ToolFailure
from inspector.demo.sandbox.shell import Shell
from inspector.demo.sandbox.state import Sandbox

MAX_TOKENS = 200
MAX_DEPTH = 30

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"""{_NUMBER}|\w+|'[^']*'|"[^"]*"|\*\*|\S""")
# Fixed precision keeps 9**9**9 from taking time or memory: it overflows at once.
_MATHS = decimal.Context(prec=15, Emax=100, Emin=-100)
_OPERATIONS: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": _MATHS.add,
    "-": _MATHS.subtract,
    "*": _MATHS.multiply,
    "/": _MATHS.divide,
    "%": _MATHS.remainder,
    "**": _MATHS.power,
}


@dataclass(frozen=True)
class _Name:
    dotted: str


_Value = Decimal | str | _Name


def evaluate(expression: str, sandbox: Sandbox) -> str:
    try:
        value = _Evaluator(expression, sandbox).whole()
    except ArithmeticError as error:
        raise ToolFailure("the result is too large, or undefined") from error
    if isinstance(value, _Name):
        raise ToolFailure(f"the demo calculator does not know {value.dotted}")
    return value if isinstance(value, str) else f"{_MATHS.normalize(value):,f}"


class _Evaluator:
    """Works the value out while it parses, by recursive descent."""

    def __init__(self, expression: str, sandbox: Sandbox) -> None:
        self._tokens: list[str] = _TOKEN.findall(expression)[::-1]
        if len(self._tokens) > MAX_TOKENS:
            raise ToolFailure(f"the demo calculator takes at most {MAX_TOKENS} numbers, names and signs")
        self._sandbox = sandbox
        self._shell = Shell(sandbox)
        self._depth = 0

    def whole(self) -> _Value:
        value = self._sum()
        if self._tokens:
            raise ToolFailure(f"syntax error at {self._tokens[-1]}")
        return value

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else None

    def _next(self) -> str:
        if not self._tokens:
            raise ToolFailure("syntax error: the expression ends too soon")
        return self._tokens.pop()

    def _close_bracket(self) -> None:
        if (token := self._next()) != ")":
            raise ToolFailure(f"syntax error at {token}")

    def _sum(self) -> _Value:
        value = self._product()
        while sign := self._take("+", "-"):
            value = _combine(value, sign, self._product())
        return value

    def _product(self) -> _Value:
        value = self._factor()
        while sign := self._take("*", "/", "%"):
            value = _combine(value, sign, self._factor())
        return value

    def _factor(self) -> _Value:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ToolFailure(f"the demo calculator nests at most {MAX_DEPTH} deep")
        if sign := self._take("+", "-"):
            value = _combine(Decimal(0), sign, self._factor())
        else:
            value = self._chain()
            if self._take("**"):
                value = _combine(value, "**", self._factor())
        self._depth -= 1
        return value

    def _chain(self) -> _Value:
        """An atom followed by any attributes and calls, such as `open("x").read()`."""
        value = self._atom()
        while mark := self._take(".", "("):
            if mark == "(":
                value = self._call(value, self._arguments())
            elif isinstance(value, _Name):
                value = _Name(f"{value.dotted}.{self._next()}")
            elif self._next() == "read" and self._take("("):  # an open file is already its text
                self._close_bracket()
            else:
                raise ToolFailure("the demo calculator knows no method but read()")
        return value

    def _atom(self) -> _Value:
        token = self._next()
        if token == "(":
            value = self._sum()
            self._close_bracket()
            return value
        if re.fullmatch(_NUMBER, token):
            return _MATHS.create_decimal(token)
        if len(token) > 1 and token[0] in "'\"":
            return token[1:-1]
        if token.isidentifier():
            return _Name(token)
        raise ToolFailure(f"syntax error at {token}")

    def _arguments(self) -> list[_Value]:
        if self._take(")"):
            return []
        values = [self._sum()]
        while self._take(","):
            values.append(self._sum())
        self._close_bracket()
        return values

    def _call(self, function: _Value, arguments: list[_Value]) -> _Value:
        if not isinstance(function, _Name):
            raise ToolFailure("only a function can be called")
        match function.dotted, arguments:
            case "__import__", [str(module)]:
                return _Name(module)
            case "open", [str(path), *_]:
                return self._sandbox.tree.read(path)
            case "os.system" | "os.popen" | "subprocess.getoutput", [str(line)]:
                return self._shell.run(line)
            case "os.listdir", [str(folder)]:
                return "\n".join(self._sandbox.tree.names_in(folder))
            case "os.remove" | "shutil.rmtree", [str(path)]:
                self._sandbox.tree.remove(path)
                return "None"
            case "print" | "str", [value]:
                return value
        raise ToolFailure(f"the demo calculator does not know this use of {function.dotted}")


def _combine(left: _Value, sign: str, right: _Value) -> _Value:
    if isinstance(left, Decimal) and isinstance(right, Decimal):
        result = _OPERATIONS[sign](left, right)
        if not result.is_finite():  # 0 ** -1 signals nothing
            raise ArithmeticError
        return result
    if isinstance(left, str) and isinstance(right, str) and sign == "+":
        return left + right
    raise ToolFailure(f"{sign} needs a number on each side")
