"""Pieces of TypeScript: expressions that know their type, names, literals and comments."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from transform.port.layout import SPACE, chained, listed
from transform.port.model.types import BOOL, Type


class Precedence(IntEnum):
    """How tightly an expression holds together."""

    ARROW = 0
    CONDITIONAL = 1
    OR = 2
    AND = 3
    EQUALITY = 4
    RELATION = 5
    SUM = 6
    PRODUCT = 7
    UNARY = 8
    MEMBER = 9


OPERATORS = {
    operator: binding
    for binding, operators in {
        Precedence.CONDITIONAL: "??",  # it may not stand beside || or && without parentheses
        Precedence.OR: "||",
        Precedence.AND: "&&",
        Precedence.EQUALITY: "=== !==",
        Precedence.RELATION: "< <= > >= as in instanceof",
        Precedence.SUM: "+ -",
        Precedence.PRODUCT: "* / %",
    }.items()
    for operator in operators.split()
}


class Code(NamedTuple):
    text: str
    type: Type
    binding: Precedence = Precedence.MEMBER
    bare: str = ""
    """A simpler form, for where the value is only looped over, or is None and thrown away."""
    needs_context: bool = False
    """TypeScript would infer another type for it, as it takes a tuple for an array."""

    def at(self, binding: int) -> str:
        """The text, for a place that needs it to bind so tightly."""
        is_number = binding == Precedence.MEMBER and self.text[:1].isdigit()
        return self.text if self.binding >= binding and not is_number else f"({self.text})"

    @property
    def tight(self) -> str:
        return self.at(Precedence.MEMBER)


def called(function: str, *arguments: str) -> str:
    return function + listed("(", filter(None, arguments), ")")


def infix(operator: str, operands: Iterable[Code], result: Type) -> Code:
    binding = OPERATORS[operator]
    first, *rest = operands
    texts = [first.at(binding), *(operand.at(binding + 1) for operand in rest)]
    if not rest:
        return first
    is_long = binding <= Precedence.AND or len(rest) > 1
    text = chained(f" {operator}{SPACE}".join(texts)) if is_long else f" {operator} ".join(texts)
    return Code(text, result, binding)


def negated(code: Code) -> Code:
    return Code(f"!{code.at(Precedence.UNARY)}", BOOL, Precedence.UNARY)


def choice(test: Code, yes: Code, no: Code, result: Type) -> Code:
    branches = f"{SPACE}? {yes.at(Precedence.OR)}{SPACE}: {no.at(Precedence.CONDITIONAL)}"
    return Code(chained(test.at(Precedence.OR) + branches), result, Precedence.CONDITIONAL)


_RESERVED = """
    arguments await case catch const debugger default delete do enum eval export extends false
    function implements instanceof interface let new null package private protected public static
    super switch this throw true typeof undefined var void
    Array Boolean Buffer Date Infinity Iterable Map Math NaN Number Object Reflect Set String
    performance process py
"""
_RESERVED_WORDS = frozenset(_RESERVED.split())
_PROTOCOLS = ("constructor", "equals", "isZero", "repr", "toString", "valueOf")
"""Members that mean something to JavaScript or to the runtime."""
_SPECIAL_METHODS = {"__str__": "toString", "__repr__": "repr", "__post_init__": "_postInit"}


class Names:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken

    def member(self, name: str) -> str:
        """In camelCase, unless the program has that name too."""
        if name in _SPECIAL_METHODS:
            return _SPECIAL_METHODS[name]
        camel = re.sub(r"(?<=[a-z0-9])_([a-z])", lambda found: found[1].upper(), name)
        camel = name if camel in self._taken else camel
        return f"{camel}_" if camel in _PROTOCOLS else camel

    def variable(self, name: str) -> str:
        name = self.member(name)
        if name in _RESERVED_WORDS:
            name += "_"
            while name in self._taken:
                name += "_"
        return name


_UNPRINTABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff"
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


def escaped(text: str, quote: str) -> str:
    def escape(found: re.Match[str]) -> str:
        if (character := found[0]).isprintable():
            return "\\" + character
        return _ESCAPES.get(character) or f"\\u{ord(character):04x}"

    special = r"`|\$(?=\{)" if quote == "`" else quote
    return re.sub(rf"[\\{_UNPRINTABLE}]|{special}", escape, text)


def quoted(text: str) -> str:
    quote = "'" if '"' in text and "'" not in text else '"'
    return quote + escaped(text, quote) + quote


def key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else quoted(name)


def entry(name: str, value: str) -> str:
    return name if name == value else f"{key(name)}: {value}"


def remark(text: str) -> str:
    # "/" would start a directive, and "@ts-" an order to the compiler.
    return "//" + re.sub(r"^/|(?<=@)(?=ts-)", r" \g<0>", _printable(text))


def documentation(text: str) -> str:
    lines = [_printable(line).replace("*/", "*\\/").rstrip() for line in text.strip().split("\n")]
    if len(lines) == 1:
        return f"/** {lines[0]} */"
    return "\n".join(["/**", *(f" * {line}" for line in lines), " */"])


def _printable(text: str) -> str:
    return re.sub(f"[{_UNPRINTABLE}]", " ", text)
