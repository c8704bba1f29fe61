"""TypeScript expressions that know their type, and where they need parentheses."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from transform.port.layout import SPACE, bracketed, chained
from transform.port.model.types import BOOL, NONE, Type


class Precedence(IntEnum):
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
    "??": Precedence.CONDITIONAL,  # it may not stand beside || or && without parentheses
    "||": Precedence.OR,
    "&&": Precedence.AND,
    "===": Precedence.EQUALITY,
    "!==": Precedence.EQUALITY,
    "<": Precedence.RELATION,
    "<=": Precedence.RELATION,
    ">": Precedence.RELATION,
    ">=": Precedence.RELATION,
    "as": Precedence.RELATION,
    "in": Precedence.RELATION,
    "instanceof": Precedence.RELATION,
    "+": Precedence.SUM,
    "-": Precedence.SUM,
    "*": Precedence.PRODUCT,
    "/": Precedence.PRODUCT,
    "%": Precedence.PRODUCT,
}


class Code(NamedTuple):
    """Code is one TypeScript expression, with the type that its Python has."""

    text: str
    type: Type
    precedence: Precedence = Precedence.MEMBER
    bare: str = ""
    """This simpler form will do if the value is only looped over, or is None and thrown away."""
    needs_context: bool = False
    """TypeScript would infer another type for it, as it takes a tuple for an array."""

    def operand(self, precedence: int) -> str:
        """Return the text, in parentheses unless it has at least this precedence."""
        # The dot in `1.toFixed()` would be read as a decimal point.
        is_number_before_dot = precedence == Precedence.MEMBER and self.text[:1].isdigit()
        if self.precedence < precedence or is_number_before_dot:
            return f"({self.text})"
        return self.text

    @property
    def primary(self) -> str:
        """Return the text in a form that `.name`, `[index]` or `(arguments)` can follow."""
        return self.operand(Precedence.MEMBER)


NULL = Code("null", NONE)
TRUE = Code("true", BOOL)
FALSE = Code("false", BOOL)


def call_text(function: str, *arguments: str) -> str:
    """Return the text of a call. Empty arguments are left out."""
    return function + bracketed("(", filter(None, arguments), ")")


def array_text(items: Iterable[str]) -> str:
    return bracketed("[", items, "]")


def object_text(entries: Iterable[str]) -> str:
    return bracketed("{", entries, "}")


def infix(operator: str, operands: Iterable[Code], result: Type) -> Code:
    """Join operands with a left-associative operator. A single one is returned as it is."""
    first, *rest = operands
    if not rest:
        return first
    precedence = OPERATORS[operator]
    texts = [first.operand(precedence)]
    texts += [code.operand(precedence + 1) for code in rest]
    may_break = precedence <= Precedence.AND or len(rest) > 1
    if may_break:
        return Code(chained(f" {operator}{SPACE}".join(texts)), result, precedence)
    return Code(f" {operator} ".join(texts), result, precedence)


def negated(code: Code) -> Code:
    return Code(f"!{code.operand(Precedence.UNARY)}", BOOL, Precedence.UNARY)


def conditional(test: Code, if_true: Code, if_false: Code, result: Type) -> Code:
    parts = [
        test.operand(Precedence.OR),
        f"? {if_true.operand(Precedence.OR)}",
        f": {if_false.operand(Precedence.CONDITIONAL)}",
    ]
    return Code(chained(SPACE.join(parts)), result, Precedence.CONDITIONAL)


def asserted(code: Code, spelling: str, result: Type) -> Code:
    """Return the type assertion `code as spelling`."""
    return Code(f"{code.operand(Precedence.UNARY)} as {spelling}", result, Precedence.RELATION)


def returning_null(code: Code) -> Code:
    """Make a call give null as its Python gives None, whatever JavaScript's function returns."""
    return Code(f"({code.text}, null)", code.type, bare=code.text)
