"""Fill in the TypeScript of a row of the library table.

The table has few templates and a port uses each many times, so their analysis is cached.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from transform.port.code import OPERATORS, Code, Precedence
from transform.port.layout import bracketed
from transform.port.model.types import Type

PLACEHOLDER = re.compile(r'(\$\w+|(?<!")#\w+)')
_LONGEST_FIRST = sorted(OPERATORS, key=len, reverse=True)
_OPERATOR = f" ({'|'.join(map(re.escape, _LONGEST_FIRST))}) "
_UNDEFINED_ENTRY = re.compile(r"\w+: undefined(?:, )?")
_TRAILING_UNDEFINED = re.compile(r"(?:(?:, |(?<=\())(?:undefined|\{  \}))+(?=[)\]])")


class _TrimmedTemplate(NamedTuple):
    text: str
    precedence: Precedence
    spread: str
    """For a template of the form `[...items]`, this is the template of the items."""


def fill(template: str, values: Mapping[str, Code], result: Type) -> Code:
    """Return the code for a template. `values` maps placeholders such as "$name" to code."""
    if template in values:
        return values[template]._replace(type=result)
    shorthands = frozenset(
        value.text for placeholder, value in values.items() if value.text == placeholder[1:]
    )
    trimmed = _trim(template, frozenset(values), shorthands)
    return Code(
        _substitute(trimmed.text, values),
        result,
        trimmed.precedence,
        bare=_substitute(trimmed.spread, values) if trimmed.spread else "",
        needs_context=trimmed.text == "[]",
    )


@cache
def _trim(template: str, given: frozenset[str], shorthands: frozenset[str]) -> _TrimmedTemplate:
    """Drop the arguments that were not given, and write `{ key }` for `{ key: key }`."""
    text = PLACEHOLDER.sub(lambda found: found[0] if found[0] in given else "undefined", template)
    text = _UNDEFINED_ENTRY.sub("", text).replace(",  }", " }")
    text = _TRAILING_UNDEFINED.sub("", text)
    for name in shorthands:
        text = re.sub(rf"\b{name}: \${name}\b", name, text)
    return _TrimmedTemplate(text, _precedence_of(text), _spread_in(text))


def _precedence_of(template: str) -> Precedence:
    operators = re.findall(_OPERATOR, _outline(template))
    if operators:
        return min(OPERATORS[operator] for operator in operators)
    return Precedence.UNARY if template.startswith(("!", "-")) else Precedence.MEMBER


def _spread_in(template: str) -> str:
    is_one_array = template.startswith("[...") and not _outline(template).strip("[_]")
    if not is_one_array:
        return ""
    items = template.removeprefix("[...").removesuffix("]")
    return "" if "," in _outline(items) else items


def _substitute(template: str, values: Mapping[str, Code]) -> str:
    """Put the values in. If the template ends in a call, let its arguments be broken into lines."""
    opening = _outline(template).rindex("(") if template.endswith(")") else 0
    if opening == 0:
        return _substitute_in_line(template, values)
    # The parenthesis stays on for a moment, since it tells what the callee has to be.
    callee = _substitute_in_line(template[: opening + 1], values).removesuffix("(")
    arguments = _split_arguments(template[opening + 1 : -1])
    return callee + bracketed("(", [_substitute(argument, values) for argument in arguments], ")")


def _substitute_in_line(template: str, values: Mapping[str, Code]) -> str:
    pieces = PLACEHOLDER.split(template)  # text and placeholders take turns
    for index in range(1, len(pieces), 2):
        precedence = _precedence_between(before=pieces[index - 1], after=pieces[index + 1])
        pieces[index] = values[pieces[index]].operand(precedence)
    return "".join(pieces)


@cache
def _precedence_between(before: str, after: str) -> int:
    """Return the precedence that an expression needs to stand between two texts."""
    if after.startswith((".", "[", "(", "!")):
        return Precedence.MEMBER
    needed: list[int] = [Precedence.ARROW]
    if before.endswith(("!", "-", " ?? ")):
        needed.append(Precedence.UNARY)
    elif operator := re.search(_OPERATOR + "$", before):
        needed.append(OPERATORS[operator[1]] + 1)
    if operator := re.match(_OPERATOR, after):
        needed.append(OPERATORS[operator[1]])
    return max(needed)


@cache
def _outline(template: str) -> str:
    """Return a template with "_" for each character that is inside brackets."""
    outline = ""
    depth = 0
    for character in template:
        if character in ")]}":
            depth -= 1
        outline += "_" if depth else character
        if character in "([{":
            depth += 1
    return outline


def _split_arguments(arguments: str) -> Iterator[str]:
    if not arguments:
        return
    start = 0
    for outlined in _outline(arguments).split(", "):
        end = start + len(outlined)
        yield arguments[start:end]
        start = end + len(", ")
